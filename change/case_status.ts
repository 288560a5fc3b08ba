import { type CasePair, type CaseResults, isShared, pooled, type SharedPair } from "./case_results.ts";
import { exactTest, holm, type Score, type Stratum } from "./statistics.ts";
import type { CaseChange } from "./types.ts";

/** A confirmed flip must be this many times less likely than `alpha`, since only a case that looked bad is retried. */
const CONFIRM_STRICTNESS = 25;

type Evidence = CaseChange["evidence"];
type Status = Pick<CaseChange, "status" | "evidence">;

/** Gives the status of any of `pairs`. They are tested together, so that many cases do not make chance look real. */
export function caseStatuses(pairs: CasePair[], alpha: number): (pair: CasePair) => Status {
  const graded = pairs.filter(isGraded);
  const fell = beyondChance(graded, alpha, (pair) => pair);
  const rose = beyondChance(graded, alpha, (pair) => ({ baseline: pair.candidate, candidate: pair.baseline }));
  return (pair) => {
    if (!isShared(pair)) return { status: pair.baseline ? "removed" : "added" };
    // A leak counts even when another assertion of that sample could not be graded.
    if (breaksProhibition(pair)) return { status: "regressed", evidence: "prohibition" };
    if (!isGraded(pair)) return { status: "errored" };
    const evidence = fell.has(pair) ? "significant" : flipEvidence(pair, alpha);
    if (evidence) return { status: "regressed", evidence };
    return { status: statusWithoutFall(pair, rose.has(pair)) };
  };
}

function statusWithoutFall({ baseline, candidate }: SharedPair, rose: boolean): CaseChange["status"] {
  if (!baseline.complete || !candidate.complete) return "errored";
  const before = pooled(baseline);
  const after = pooled(candidate);
  if (rose || (before.passed === 0 && always(after))) return "fixed";
  if (wavers(before) || wavers(after)) return "flaky";
  return always(after) ? "passing" : "failing";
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

function beyondChance(pairs: SharedPair[], alpha: number, orient: (pair: SharedPair) => Stratum): Set<CasePair> {
  const known = new Map<string, number>();
  const adjusted = holm(pairs.map((pair) => {
    const { baseline, candidate } = orient(pair);
    if (candidate.passed * baseline.total >= baseline.passed * candidate.total) return 1;
    const key = `${baseline.passed}/${baseline.total} ${candidate.passed}/${candidate.total}`;
    return known.getOrInsertComputed(key, () => exactTest([{ baseline, candidate }]));
  }));
  return new Set(pairs.filter((_, i) => adjusted[i] < alpha));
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

function flipEvidence(pair: SharedPair, alpha: number): Evidence {
  if (!always(pair.baseline)) return failsInNewWay(pair) ? "flip" : undefined;
  const scores = { baseline: pooled(pair.baseline), candidate: pooled(pair.candidate) };
  // The baseline failed when it was sampled again.
  if (!always(scores.baseline)) return undefined;
  const neverPasses = scores.candidate.passed === 0;
  if (!pair.candidate.confirming) return neverPasses ? "flip" : undefined;
  return neverPasses || exactTest([scores]) < alpha / CONFIRM_STRICTNESS ? "confirmed" : undefined;
}

/** The case did not always pass, but one of its assertions did, and now never does. */
function failsInNewWay({ baseline, candidate }: SharedPair): boolean {
  if (pooled(candidate).passed > 0) return false;
  const flipped = (id: string) => always(assertionScore(baseline, id)) && assertionScore(candidate, id).passed === 0;
  return baseline.definition.assertions.some(({ id }) => flipped(id));
}
