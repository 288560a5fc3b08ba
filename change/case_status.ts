import type { AssertionInfo } from "../base/model/run.ts";
import { type CasePair, type CaseResults, isShared, pooled, type SharedPair } from "./case_results.ts";
import { fisher, type Question, type Standard, weighBreach, weighFall, weighNewCase, weighRise } from "./evidence.ts";
import { keeps, marksOf, passes, prohibitionMarks, seriesOf } from "./marks.ts";
import { holm, type Score, type Stratum } from "./statistics.ts";
import type { CaseChange } from "./types.ts";

/** What happened to a case, and what further samples could still change that. */
export interface Status extends Pick<CaseChange, "status" | "evidence"> {
  /** The questions of whether it got worse. Once one is proven, it is the only one. */
  harms: Question[];
  /** For a fixed case, the question of whether it got better. */
  fix?: Question;
}

const PROVEN: Question = { about: "case", holds: true, wants: [] };

/** Gives the status of any of `pairs`. They are tested together, so that many cases do not make chance look real. */
export function caseStatuses(pairs: CasePair[], standard: Standard): (pair: CasePair) => Status {
  const graded = standard.population ? [] : pairs.filter(isGraded);
  const fell = beyondChance(graded, standard, (pair) => pair);
  const rose = beyondChance(graded, standard, (pair) => ({ baseline: pair.candidate, candidate: pair.baseline }));
  return (pair) => {
    if (!pair.candidate) return { status: "removed", harms: [] };
    if (!isShared(pair)) return statusOfNew(pair.id, pair.candidate, standard);
    const breaches = breachesOf(pair, standard);
    const falls = isGraded(pair) && !standard.population ? fallsOf(pair, standard) : [];
    const proof = fell.has(pair) ? PROVEN : [...breaches, ...falls].find((one) => one.holds && !isOpen(one));
    const harms = proof ? [proof] : [...breaches, ...falls];

    if (breaches.some(({ holds }) => holds)) return { status: "regressed", evidence: "prohibition", harms };
    if (!isGraded(pair)) return { status: "errored", harms };
    if (fell.has(pair)) return { status: "regressed", evidence: "significant", harms };
    if (falls.some(({ holds }) => holds)) {
      return { status: "regressed", evidence: proof && pair.candidate.confirming ? "confirmed" : "flip", harms };
    }
    return { ...statusWithoutFall(pair, rose.has(pair), standard), harms };
  };
}

/** Sampling stopped before the status was settled, or a fix rests on one failure that cannot be tried again. */
export function isUnconfirmed(pair: CasePair, { harms, fix }: Status, { sampling }: Standard): boolean {
  if (harms.some(isOpen)) return true;
  return fix !== undefined && (isOpen(fix) || (sampling !== undefined && pooled(pair.baseline!).total === 1));
}

export function isOpen({ wants }: Question): boolean {
  return wants.length > 0;
}

function statusOfNew(id: string, candidate: CaseResults, standard: Standard): Status {
  if (brokenProhibitions(candidate).length > 0) return { status: "added", evidence: "prohibition", harms: [PROVEN] };
  return { status: "added", harms: [weighNewCase(id, seriesOf(candidate, passes), standard)] };
}

function statusWithoutFall(pair: SharedPair, rose: boolean, standard: Standard): Omit<Status, "harms"> {
  if (!pair.baseline.complete || !pair.candidate.complete) return { status: "errored" };
  if (rose) return { status: "fixed" };
  const [before, after] = [pooled(pair.baseline), pooled(pair.candidate)];
  if (always(before) && always(after)) return { status: "passing" };
  if (before.passed === 0 && after.passed === 0) return { status: "failing" };
  if (standard.population) return { status: "flaky" };
  // A rise that is merely possible is not followed up, since no verdict turns on it.
  const fix = weighRise(marksOf(pair, passes), standard);
  return fix.holds ? { status: "fixed", fix } : { status: "flaky" };
}

/** In how many graded samples an assertion failed, and in how many it held. */
export function assertionScore({ outcomes }: CaseResults, id: string): Score {
  const score = { passed: 0, total: 0 };
  for (const { passed, failed } of outcomes) {
    if (passed === undefined) continue;
    score.total++;
    if (!failed.includes(id)) score.passed++;
  }
  return score;
}

export function always({ passed, total }: Score): boolean {
  return total > 0 && passed === total;
}

function isGraded(pair: CasePair): boolean {
  return isShared(pair) && pair.baseline.total > 0 && pair.candidate.total > 0;
}

/** The cases whose planned samples alone differ beyond chance. */
function beyondChance(pairs: CasePair[], { alpha }: Standard, orient: (pair: SharedPair) => Stratum): Set<CasePair> {
  const adjusted = holm(
    pairs.filter(isShared).map((pair) => {
      const { baseline, candidate } = orient(pair);
      return candidate.passed * baseline.total < baseline.passed * candidate.total
        ? fisher({ baseline, candidate })
        : 1;
    }),
  );
  return new Set(pairs.filter((_, i) => adjusted[i] < alpha));
}

/** One question for each prohibition that the candidate broke. */
function breachesOf(pair: SharedPair, standard: Standard): Question[] {
  if (pair.baseline.total === 0) return [];
  return brokenProhibitions(pair.candidate).map((one) => weighBreach(prohibitionMarks(pair, one), standard));
}

function brokenProhibitions({ definition, outcomes }: CaseResults): AssertionInfo[] {
  const failsOnce = (id: string) => outcomes.some(({ failed }) => failed.includes(id));
  return definition.assertions.filter(({ id, prohibition }) => prohibition && failsOnce(id));
}

/** Does the case pass less often? If it fails already, does it fail in a new way? */
function fallsOf(pair: SharedPair, standard: Standard): Question[] {
  const after = pooled(pair.candidate);
  if (always(after)) return [];
  const failsAlready = after.passed === 0 && !always(pooled(pair.baseline));
  const ofAssertions = failsAlready ? pair.baseline.definition.assertions.map(({ id }) => keeps(id)) : [];
  return [passes, ...ofAssertions].map((read) => weighFall(marksOf(pair, read), standard));
}
