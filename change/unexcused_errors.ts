import type { Change } from "./types.ts";

/**
 * The errored samples of both runs, less the baseline's in cases where every sample of the candidate passed: nothing
 * can have regressed there.
 */
export function unexcusedErrors(change: Change): number {
  let inCases = 0;
  let excused = 0;
  for (const { baseline, candidate } of change.cases) {
    inCases += (baseline?.errors ?? 0) + (candidate?.errors ?? 0);
    if (candidate?.errors === 0 && candidate.total > 0 && candidate.passed === candidate.total) {
      excused += baseline?.errors ?? 0;
    }
  }
  // The runs' own counts take in confirming samples; a document written by hand may give only those of its cases.
  return Math.max(inCases, change.baseline.errors + change.candidate.errors) - excused;
}
