import type { Case } from "../suite/types.ts";

/** Calls of the target, and on top of them the model calls that grade its answers. */
export interface CallCount {
  calls: number;
  grader_calls: number;
}

/** What these samples take, or `samples` of each. */
export function countCalls(planned: { case: Case; samples?: number }[]): CallCount {
  const count = { calls: 0, grader_calls: 0 };
  for (const { case: { assertions }, samples = 1 } of planned) {
    count.calls += samples;
    for (const { grader_calls } of assertions) count.grader_calls += samples * grader_calls;
  }
  return count;
}
