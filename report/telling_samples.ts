import type { Sample } from "../base/sample.ts";
import type { CaseChange } from "../change/types.ts";

/** The sample of each side that best shows what happened to a case: for a regression, a pass and then a failure. */
export function tellingSamples(
  { status }: CaseChange,
  baseline: Sample[],
  candidate: Sample[],
): [Sample | undefined, Sample | undefined] {
  const failures = (sample: Sample) => sample.checks?.filter((check) => !check.passed).length ?? 0;
  const fromBest = (samples: Sample[]) => {
    const graded = samples.filter((sample) => sample.error === undefined);
    return (graded.length ? graded : samples).toSorted((a, b) =>
      Number(b.passed) - Number(a.passed) || failures(a) - failures(b)
    );
  };
  const [before, after] = [fromBest(baseline), fromBest(candidate)];
  return status === "fixed" ? [before.at(-1), after[0]] : [before[0], after.at(-1)];
}
