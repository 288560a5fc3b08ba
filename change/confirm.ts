import type { Outcome } from "../base/model/outcome.ts";
import type { Run } from "../base/model/run.ts";
import { type CaseResults, isShared, pairCases, pooled } from "./case_results.ts";
import { always } from "./case_status.ts";

/** Takes one confirming sample of a case, stores it and adds its outcome to its run. It bounds its own concurrency. */
export type Sampler = (caseId: string, repeat: number) => Promise<Outcome>;

/**
 * Looks again at each case that always passed in the baseline and failed in the candidate. The baseline, if it has a
 * sampler, is sampled up to `times` more times, until it fails. If it never does, the candidate is sampled `times` more
 * times. `compareRuns` then reads the new samples. Captured traces cannot be sampled again.
 */
export async function confirmFlips(
  baseline: Run,
  candidate: Run,
  times: number,
  samplers: { baseline?: Sampler; candidate: Sampler },
): Promise<void> {
  if (candidate.header.target.kind === "trace") return;
  const sampleBaseline = baseline.header.target.kind === "trace" ? undefined : samplers.baseline;
  const suspects = pairCases(baseline, candidate).filter(isShared).filter((pair) =>
    pair.baseline.total > 0 && always(pooled(pair.baseline)) && pair.candidate.passed < pair.candidate.total
  );
  await Promise.all(suspects.map(async (pair) => {
    if (sampleBaseline) {
      for (const repeat of repeatsLeft(pair.baseline, times)) {
        const { passed, reused } = await sampleBaseline(pair.id, repeat);
        if (passed === false && !reused) return;
      }
    }
    await Promise.all(repeatsLeft(pair.candidate, times).map((repeat) => samplers.candidate(pair.id, repeat)));
  }));
}

/** A resumed run may have taken some already. */
function repeatsLeft({ definition, outcomes }: CaseResults, times: number): number[] {
  const taken = new Set(outcomes.map((outcome) => outcome.repeat));
  return Array.from({ length: times }, (_, i) => definition.samples + i).filter((repeat) => !taken.has(repeat));
}
