import type { RunWithEvidence } from "../base/model/run.ts";
import { withFurtherSampling } from "../engine/further_sampling.ts";
import type { Recording } from "../engine/recording.ts";
import { requireReplayable } from "../engine/replayable.ts";
import { inShardOf, type RunShape, type RunSpec } from "../engine/run_spec.ts";
import type { Session } from "../engine/session.ts";
import { absentBaseline } from "../gate/absent_baseline.ts";
import { type Gate, requireComparable } from "../gate/gate.ts";
import type { Baseline } from "../gate/open_baseline.ts";
import type { Sides } from "../gate/sides.ts";
import { requireBaselineRan } from "../gate/two_subjects.ts";
import type { StoredRun } from "../store/run_lines.ts";

type Options = RunShape & { confirm?: number };

/** One target of a check, once its planned samples are in. */
interface Sampled {
  sides: Sides;
  baseline: Baseline<RunWithEvidence>;
  candidate: StoredRun;
  /** The runs that can take further samples. */
  live: { baseline?: Recording; candidate: Recording };
}

/** Takes the planned samples of all targets together, so that nothing is called before all of them are in order. */
export async function takePlanned(session: Session, gate: Gate, judged: Sides[], options: Options): Promise<Sampled[]> {
  const specs: RunSpec[][] = [];
  for (const sides of judged) specs.push(await prepareSides(session, sides, options));
  const recordings = await session.record(specs.flat(), { fresh: true });
  const recordingOf = (spec: RunSpec): Recording => recordings.find((one) => one.spec === spec)!;
  const lives = specs.map((own) => (
    { baseline: own.length > 1 ? recordingOf(own[0]) : undefined, candidate: recordingOf(own.at(-1)!) }
  ));
  const baselines = judged.map(({ stored }, i) => stored ?? (lives[i].baseline && { run: lives[i].baseline.run }));
  const baselineRuns = baselines.flatMap((baseline) => baseline?.run ?? []);
  return judged.map((sides, i) => {
    const candidate = lives[i].candidate.run;
    const baseline = baselines[i] ?? { run: absentBaseline(candidate.header, sides.absent!, baselineRuns) };
    if (sides.checkout && !sides.baseline?.replaced) requireBaselineRan(baseline.run, sides.checkout, gate.policy);
    return { sides, baseline, candidate, live: lives[i] };
  });
}

/** The runs to make, the candidate's last. Nothing has been called yet. */
async function prepareSides(session: Session, sides: Sides, options: Options): Promise<RunSpec[]> {
  const { stored, absent, checkout } = sides;
  const candidate = await session.prepare(sides.candidate, options);
  if (session.replayed) await requireReplayable(session.replayed, candidate);
  if (absent) return [withFurtherSampling(candidate, absentBaseline(candidate.header, absent), options.confirm)];
  if (stored) {
    await requireComparable(stored.run, { id: "", created_at: "", ...candidate.header });
    return [withFurtherSampling(candidate, stored.run, options.confirm)];
  }
  const origin = checkout && { against: checkout.ref, commit: checkout.commit, branch: undefined, dirty: false };
  const baseline = await session.prepare(sides.baseline!, { ...options, shard: undefined }, origin);
  return [inShardOf(candidate, baseline), withFurtherSampling(candidate, baseline, options.confirm)];
}
