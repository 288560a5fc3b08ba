import { Refusal } from "../base/model/errors.ts";
import type { Run } from "../base/model/run.ts";
import { liveName } from "../change/sampling.ts";
import type { Batch } from "../change/wanted_samples.ts";
import type { Recording } from "./recording.ts";
import type { RunSpec } from "./run_spec.ts";
import type { Session } from "./session.ts";

/** The runs of a check that this command is recording. A stored baseline is not one of them. */
interface LiveSides {
  baseline?: Pick<Recording, "furtherJob">;
  candidate: Pick<Recording, "furtherJob">;
}

/** The candidate's spec, with a header that says how far a check can sample further. Any command can then judge it. */
export function withFurtherSampling(candidate: RunSpec, baseline: RunSpec | Run, asked?: number): RunSpec {
  const confirm = asked ?? candidate.header.confirm;
  if (confirm === 0 || !candidate.subject.live) return candidate;
  const isStored = "outcomes" in baseline;
  const resampled = !isStored && baseline.subject.live ? "both" : "candidate";
  const resampled_against = isStored ? baseline.header.id : liveName(baseline.header);
  return { ...candidate, header: { ...candidate.header, confirm, resampled, resampled_against } };
}

/**
 * Takes each batch of further samples in turn. When `--max-calls` cuts that short with a harm still in doubt, the runs
 * are not `whole`, and `--resume` can go on with them.
 */
export async function sampleFurther(
  session: Pick<Session, "takeFurther">,
  sides: LiveSides,
  batches: AsyncIterable<Batch>,
): Promise<{ whole: boolean; notes: string[] }> {
  for await (const { purpose, samples } of batches) {
    try {
      await session.takeFurther(samples.map(({ side, case_id, repeat }) => sides[side]!.furtherJob(case_id, repeat)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return purpose === "fixes" ? { whole: true, notes: [] } : { whole: false, notes: [`${error.message}.`] };
    }
  }
  return { whole: true, notes: [] };
}
