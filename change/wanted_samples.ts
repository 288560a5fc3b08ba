import type { Run } from "../base/model/run.ts";
import { type CaseResults, isShared, pooled, type SharedPair } from "./case_results.ts";
import { always } from "./case_status.ts";
import { pairCases } from "./pair_cases.ts";

/** A further sample that would help to tell noise from harm. */
export interface WantedSample {
  side: "baseline" | "candidate";
  case_id: string;
  repeat: number;
}

/** What further sampling may do. */
export interface SamplingLimits {
  /** The most further samples of one case on one side. */
  perCase: number;
  /** Whether the baseline can be sampled again. */
  liveBaseline: boolean;
}

/**
 * The next samples to take, for each case that always passed in the baseline and failed in the candidate. Ask again once
 * they are in the runs, until none is wanted.
 */
export function wantedSamples(baseline: Run, candidate: Run, limits: SamplingLimits): WantedSample[] {
  return pairCases(baseline, candidate).filter(isShared).filter(isSuspect).flatMap((pair) => {
    // One failure of the baseline clears the suspicion, so it goes first, a sample at a time.
    const [next] = limits.liveBaseline ? samplesLeft("baseline", pair.baseline, limits) : [];
    return next ?? samplesLeft("candidate", pair.candidate, limits);
  });
}

function isSuspect({ baseline, candidate }: SharedPair): boolean {
  return baseline.total > 0 && always(pooled(baseline)) && candidate.passed < candidate.total;
}

function samplesLeft(side: WantedSample["side"], results: CaseResults, { perCase }: SamplingLimits): WantedSample[] {
  const { id, samples } = results.definition;
  const taken = new Set(results.outcomes.map((outcome) => outcome.repeat));
  const repeats = Array.from({ length: perCase }, (_, i) => samples + i).filter((repeat) => !taken.has(repeat));
  return repeats.map((repeat) => ({ side, case_id: id, repeat }));
}
