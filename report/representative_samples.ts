import type { Sample } from "../base/model/sample.ts";
import type { CaseChange, Drift } from "../change/types.ts";

/**
 * The sample of each side that best shows what happened to a case: for a regression, a pass and then a failure. Among
 * equals, the one that calls the most tools that drifted.
 */
export function representativeSamples(
  { status }: CaseChange,
  baseline: Sample[],
  candidate: Sample[],
  drifts: Drift[] = [],
): [Sample | undefined, Sample | undefined] {
  const drifted = new Set<string | undefined>(drifts.map((drift) => drift.tool));
  const driftedCalls = ({ trace = [] }: Sample) => trace.filter((step) => drifted.has(step.name)).length;
  const badness = ({ passed, checks = [] }: Sample) => Number(!passed) + checks.filter((check) => !check.passed).length;
  const pick = (samples: Sample[], worst: boolean) => {
    const graded = samples.filter((sample) => sample.error === undefined);
    return (graded.length ? graded : samples)
      .toSorted((a, b) => (worst ? -1 : 1) * (badness(a) - badness(b)) || driftedCalls(b) - driftedCalls(a))[0];
  };
  return [pick(baseline, status === "fixed"), pick(candidate, status !== "fixed")];
}
