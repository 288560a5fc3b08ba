import type { PreparedTarget } from "../runners/types.ts";

/** How many samples the targets take of their cases, and how many model calls grading those takes. */
export function countCalls(
  targets: Pick<PreparedTarget, "cases" | "samplesOf">[],
  repeats: number,
): { calls: number; grader_calls: number } {
  let [calls, grader_calls] = [0, 0];
  for (const target of targets) {
    for (const testCase of target.cases) {
      const samples = target.samplesOf(testCase, repeats);
      calls += samples;
      for (const assertion of testCase.assertions) grader_calls += samples * assertion.grader_calls;
    }
  }
  return { calls, grader_calls };
}
