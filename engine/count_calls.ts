import type { Case } from "../suite/types.ts";

/** Calls of the target, and on top of them the model calls that grade its answers. */
export interface CallCount {
  calls: number;
  grader_calls: number;
}

/** Some samples of a case. Where another form of the case pays for the answers, only grading them is counted. */
interface Planned {
  case: Case;
  samples: number;
  borrowsAnswers?: boolean;
}

export function countCalls(planned: Planned[]): CallCount {
  const count = { calls: 0, grader_calls: 0 };
  for (const { case: { assertions }, samples, borrowsAnswers } of planned) {
    if (!borrowsAnswers) count.calls += samples;
    for (const { grader_calls } of assertions) count.grader_calls += samples * grader_calls;
  }
  return count;
}
