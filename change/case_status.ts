import { type CasePair, type CaseResults, isShared, pooled, type SharedPair } from "./case_results.ts";
import { exactTest, holm, type Score, type Stratum } from "./statistics.ts";
import type { CaseChange } from "./types.ts";

/** The adjusted p-value under which one case's pass rate has moved beyond chance. */
const ALPHA = 0.05;

/** Strict, because a case is looked at again only after it has looked bad once. */
const CONFIRM_ALPHA = 0.002;

type Evidence = CaseChange["evidence"];

/** Gives the status of any of `pairs`. They are tested together, so that many cases do not make chance look real. */
export function caseJudge(pairs: CasePair[]): (pair: CasePair) => Pick<CaseChange, "status" | "evidence"> {
  const graded = pairs.filter(isGraded);
  const fell = beyondChance(graded, (pair) => pair);
  const rose = beyondChance(graded, (pair) => ({ baseline: pair.candidate, candidate: pair.baseline }));
  return (pair) => {
    if (!pair.baseline) return { status: "added" };
    if (!pair.candidate) return { status: "removed" };
    // A leak counts even when another assertion of that sample could not be graded.
    if (isShared(pair) && breaksProhibition(pair)) return { status: "regressed", evidence: "prohibition" };
    if (!isGraded(pair)) return { status: "errored" };
    const evidence = fell.has(pair) ? "significant" : flipEvidence(pair);
    if (evidence) return { status: "regressed", evidence };
    if (!pair.baseline.complete || !pair.candidate.complete) return { status: "errored" };
    const before = pooled(pair.baseline);
    const after = pooled(pair.candidate);
    if (before.passed === 0 && always(after) || rose.has(pair)) return { status: "fixed" };
    if (wavers(before) || wavers(after)) return { status: "flaky" };
    return { status: always(after) ? "passing" : "failing" };
  };
}

/** In how many graded samples an assertion failed, and in how many it held. */
export function assertionScore({ outcomes }: CaseResults, id: string): Score {
  const graded = outcomes.filter((outcome) => outcome.passed !== undefined);
  return { passed: graded.filter((outcome) => !outcome.failed.includes(id)).length, total: graded.length };
}

export function always({ passed, total }: Score): boolean {
  return total > 0 && passed === total;
}

function wavers({ passed, total }: Score): boolean {
  return passed > 0 && passed < total;
}

function isGraded(pair: CasePair): pair is SharedPair {
  return isShared(pair) && pair.baseline.total > 0 && pair.candidate.total > 0;
}

function beyondChance(pairs: SharedPair[], orient: (pair: SharedPair) => Stratum): Set<CasePair> {
  const known = new Map<string, number>();
  const adjusted = holm(pairs.map((pair) => {
    const { baseline, candidate } = orient(pair);
    if (candidate.passed * baseline.total >= baseline.passed * candidate.total) return 1;
    const key = `${baseline.passed}/${baseline.total} ${candidate.passed}/${candidate.total}`;
    return known.getOrInsertComputed(key, () => exactTest([{ baseline, candidate }]));
  }));
  return new Set(pairs.filter((_, i) => adjusted[i] < ALPHA));
}

function breaksProhibition({ baseline, candidate }: SharedPair): boolean {
  return candidate.definition.assertions.some(({ id, prohibition, needs_trace }) => {
    const breaches = prohibition ? candidate.outcomes.filter((outcome) => outcome.failed.includes(id)) : [];
    if (breaches.length === 0) return false;
    // A baseline that failed only for want of a trace, as a prompt does, is no licence to call the tool.
    const neverSeen = needs_trace && baseline.total > 0 && !baseline.outcomes.some((outcome) => outcome.calls);
    return neverSeen ? breaches.some((outcome) => outcome.calls) : always(assertionScore(baseline, id));
  });
}

/** Under `--against`, the commit passes the case as the commit has it, and fails only what today's suite added. */
function failsOnlyBorrowed({ definition: { borrowed_assertions }, outcomes }: CaseResults): boolean {
  return borrowed_assertions !== undefined &&
    outcomes.every(({ failed }) => failed.every((id) => borrowed_assertions.includes(id)));
}

function flipEvidence({ baseline, candidate }: SharedPair): Evidence {
  const before = pooled(baseline);
  const after = pooled(candidate);
  if (always(baseline)) {
    if (!always(before)) return undefined;
    if (!candidate.confirming) return after.passed === 0 ? "flip" : undefined;
    const held = after.passed === 0 || exactTest([{ baseline: before, candidate: after }]) < CONFIRM_ALPHA;
    return held ? "confirmed" : undefined;
  }
  const flipped = ({ id }: { id: string }) =>
    assertionScore(candidate, id).passed === 0 && always(assertionScore(baseline, id));
  const broke = after.passed === 0 && (failsOnlyBorrowed(baseline) || baseline.definition.assertions.some(flipped));
  return broke ? "flip" : undefined;
}
