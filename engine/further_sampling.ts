import { Refusal } from "../base/model/errors.ts";
import type { SamplingLimits, WantedSample } from "../change/wanted_samples.ts";
import type { Recording } from "./recording.ts";
import type { Session } from "./session.ts";

/** The runs of a check that this command is recording. A stored baseline is not one of them. */
export interface LiveSides {
  baseline?: Recording;
  candidate: Recording;
}

/**
 * Takes the samples that `wanted` asks for, round by round, until it asks for none. When `--max-calls` cuts that short,
 * the runs are not `whole`: some of the evidence could make a break look flaky.
 */
export async function sampleFurther(
  session: Session,
  sides: LiveSides,
  wanted: (limits: SamplingLimits) => Promise<WantedSample[]>,
  asked?: number,
): Promise<{ whole: boolean; notes: string[] }> {
  const { header, subject } = sides.candidate.spec;
  const perCase = asked ?? header.confirm;
  if (!perCase || !subject.live) {
    const notes = asked ? ["--confirm did nothing: captured and replayed samples cannot be taken again."] : [];
    return { whole: true, notes };
  }
  const limits = { perCase, liveBaseline: sides.baseline?.spec.subject.live ?? false };
  try {
    for (let round = await wanted(limits); round.length > 0; round = await wanted(limits)) {
      await session.takeFurther(round.map(({ side, case_id, repeat }) => sides[side]!.furtherJob(case_id, repeat)));
    }
    return { whole: true, notes: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { whole: false, notes: [`${error.message}.`] };
  }
}
