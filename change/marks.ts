// What each sample of a case showed, in the form that the test of evidence takes.
import type { Outcome } from "../base/model/outcome.ts";
import type { AssertionInfo } from "../base/model/run.ts";
import type { CaseResults, SharedPair } from "./case_results.ts";
import type { Marks, Series } from "./evidence.ts";

/** What one sample showed, or nothing if that is unknown. */
export type Reader<T> = (outcome: Outcome, results: CaseResults) => T | undefined;

export function seriesOf<T>(results: CaseResults, read: Reader<T>): Series<T> {
  // An answer that was recorded earlier is the same answer again, not a second look.
  const isEcho = ({ confirming, reused }: Outcome) => confirming && reused;
  return {
    planned: results.planned.length,
    values: results.outcomes.map((outcome) => isEcho(outcome) ? undefined : read(outcome, results)),
  };
}

export function marksOf<T>(pair: SharedPair, read: Reader<T>, readCandidate: Reader<T> = read): Marks<T> {
  return {
    case_id: pair.id,
    baseline: seriesOf(pair.baseline, read),
    candidate: seriesOf(pair.candidate, readCandidate),
  };
}

export const passes: Reader<boolean> = (outcome) => outcome.passed;

export function keeps(assertionId: string): Reader<boolean> {
  return ({ passed, failed }) => passed === undefined ? undefined : !failed.includes(assertionId);
}

/** Whether each sample kept a prohibition. */
export function prohibitionMarks(pair: SharedPair, { id, needs_trace }: AssertionInfo): Marks {
  const kept = keeps(id);
  const isUnseen = ({ passed, calls }: Outcome) => needs_trace && passed !== undefined && !calls;
  const baselineWasUnseen = pair.baseline.outcomes.some(isUnseen);
  return marksOf(
    pair,
    // A baseline that failed only for want of a trace, as a prompt does, is no licence to call the tool.
    (outcome, results) => isUnseen(outcome) || kept(outcome, results),
    (outcome, results) => {
      if (baselineWasUnseen && isUnseen(outcome)) return undefined;
      // A leak counts even when another assertion of that sample could not be graded.
      return outcome.failed.includes(id) ? false : kept(outcome, results);
    },
  );
}
