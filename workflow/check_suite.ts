import { displayPath } from "../base/host/paths.ts";
import { describeRegrading, regradings } from "../change/regraded.ts";
import { sampleFurther, withFurtherSampling } from "../engine/further_sampling.ts";
import { requireReplayable } from "../engine/replayable.ts";
import { inShardOf, type RunSpec } from "../engine/run_spec.ts";
import { type SamplingOptions, Session } from "../engine/session.ts";
import { type Gate, requireComparable } from "../gate/gate.ts";
import type { Baseline } from "../gate/open_baseline.ts";
import { type GateOptions, openGate } from "../gate/open_gate.ts";
import { openSides, type SideOptions, type Sides } from "../gate/open_sides.ts";
import { requireBaselineRan } from "../gate/two_subjects.ts";
import type { Decision } from "../policy/types.ts";
import type { Review } from "../report/types.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { declaredTools, refuseMisspeltTools } from "../suite/misspelt_tools.ts";
import type { Suite } from "../suite/types.ts";
import { saveCheck } from "./save_check.ts";

const SHOWN_REGRADINGS = 5;

/** What to run, what to compare it with, and what judges the change. */
export interface CheckOptions extends SideOptions, SamplingOptions, Omit<GateOptions, "suite"> {
  /** The most further samples of one case on one side. The default is the suite's `confirm`, or 30. */
  confirm?: number;
}

/**
 * Runs a target, compares it with the baseline and judges the change. All that can be refused is refused first.
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite } from "@driftgate/driftgate";
 * const suite = await defineSuite({
 *   targets: { baseline: () => "Refunds take 30 days.", candidate: () => "No refunds." },
 *   cases: [{ input: "Can I get a refund?", assertions: [{ type: "contains", value: "30 days" }] }],
 * });
 * const { decision } = await checkSuite(suite, { baselineTarget: "baseline", store: Deno.makeTempDirSync() });
 * assert.equal(decision.verdict, "block");
 * ```
 */
export async function checkSuite(suite: Suite, options: CheckOptions = {}): Promise<Review> {
  await using session = new Session(suite, options);
  const gate = await openGate({ ...options, config: options.config ?? suite.file, suite });
  refuseMisspeltTools(suite);
  // A trusted policy may name a tool that this change renames, which only the runs can show.
  if (!gate.trusted) gate.policy.refuseMisspeltTools(declaredTools(suite));
  await using sides = await openSides(suite, gate, session.store, options);

  const specs = await prepareSides(session, sides, options);
  const { baseline, candidate, notes } = await sampleSides(session, gate, sides, specs);
  if (options.confirm && !candidate.header.resampled) {
    notes.push("--confirm did nothing: captured and replayed samples cannot be taken again.");
  }

  refuseMisspeltTools(suite, [baseline.run, candidate]);
  const review = await gate.judgeRuns(baseline, candidate);
  saveCheck(session.store, review.decision, suite.file, options.policy);
  if (session.replayed) {
    const shown = regradings(session.replayed, candidate).slice(0, SHOWN_REGRADINGS);
    notes.push(...shown.map((one) => describeRegrading(one, candidate)));
  } else await recordInRegistry(baseline.run, candidate, review.decision, options);
  return {
    ...review,
    notes: [...sides.notes, ...review.notes, ...notes],
    suite_file: suite.file && displayPath(suite.file),
  };
}

/** The runs to make, the candidate's last. Nothing has been called yet. */
async function prepareSides(session: Session, sides: Sides, options: CheckOptions): Promise<RunSpec[]> {
  const { stored, checkout } = sides;
  const candidate = await session.prepare(sides.candidate, options);
  if (session.replayed) await requireReplayable(session.replayed, candidate);
  if (stored) {
    await requireComparable(stored.run, { id: "", created_at: "", ...candidate.header });
    return [withFurtherSampling(candidate, stored.run, options.confirm)];
  }
  const origin = checkout && { against: checkout.ref, commit: checkout.commit, branch: undefined, dirty: false };
  const baseline = await session.prepare(sides.baseline!, { ...options, shard: undefined }, origin);
  return [inShardOf(candidate, baseline), withFurtherSampling(candidate, baseline, options.confirm)];
}

/** Takes the planned samples, and then those that the gate asks for. */
async function sampleSides(
  session: Session,
  gate: Gate,
  { stored, checkout, baseline: subject }: Sides,
  specs: RunSpec[],
): Promise<{ baseline: Baseline; candidate: StoredRun; notes: string[] }> {
  const recordings = await session.record(specs, { fresh: true });
  const live = { baseline: stored ? undefined : recordings[0], candidate: recordings.at(-1)! };
  const baseline = stored ?? { run: recordings[0].run };
  if (checkout && !subject?.replaced) requireBaselineRan(baseline.run, checkout, gate.policy);
  const { whole, notes } = await sampleFurther(session, live, gate.wantedSamples(baseline.run, live.candidate.run));
  if (whole) recordings.forEach((recording) => recording.finish());
  return { baseline, candidate: live.candidate.run, notes };
}

/** Only a check of every case says something of a registry version. */
async function recordInRegistry(
  baseline: StoredRun,
  candidate: StoredRun,
  decision: Decision,
  { filter, shard, baselineTarget, against }: CheckOptions,
): Promise<void> {
  if (filter?.length || shard || ![baseline, candidate].some(({ header }) => header.target.registry)) return;
  const { recordBaseline, recordCheck } = await import("./record_verdict.ts");
  if (baselineTarget !== undefined && against === undefined) await recordBaseline(baseline);
  await recordCheck(baseline.header, candidate.header, decision);
}
