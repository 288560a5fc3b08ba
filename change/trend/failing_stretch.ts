import { distinct } from "../sets.ts";
import type { FailingStretch, TrendRun } from "./types.ts";

/** Whether a case passed in a run. A failure that no further sample repeats was noise. Absent if it was not graded. */
export function casePassed({ passed, total, confirming }: TrendRun): boolean | undefined {
  if (total === 0) return undefined;
  return passed === total || (confirming !== undefined && confirming.passed === confirming.total);
}

/** The last stretch of failures among the runs of one case, oldest first. A run that did not grade it ends nothing. */
export function failingStretch(runs: TrendRun[]): FailingStretch | undefined {
  const graded = runs.filter((run) => casePassed(run) !== undefined);
  const last = graded.findLastIndex((run) => !casePassed(run));
  if (last < 0) return undefined;
  const first = graded.slice(0, last).findLastIndex(casePassed) + 1;
  const [before, began] = [graded[first - 1], graded[first]];
  const between = before ? runs.slice(runs.indexOf(before) + 1, runs.indexOf(began) + 1) : [];
  return {
    last_passed: before?.id,
    began: began.id,
    commit: began.commit,
    passed_again: graded[last + 1]?.id,
    runs: last - first + 1,
    changed: distinct(between.flatMap(({ changed }) => changed)),
  };
}
