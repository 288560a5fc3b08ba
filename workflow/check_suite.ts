import { displayPath } from "../base/host/paths.ts";
import { describeRegrading, regradings } from "../change/regraded.ts";
import { sampleFurther, withFurtherSampling } from "../engine/further_sampling.ts";
import { requireReplayable } from "../engine/replayable.ts";
import { inShardOf } from "../engine/run_spec.ts";
import { type SamplingOptions, Session } from "../engine/session.ts";
import { requireComparable } from "../gate/gate.ts";
import { type GateOptions, openGate } from "../gate/open_gate.ts";
import { openSides, type SideOptions } from "../gate/open_sides.ts";
import { requireBaselineRan } from "../gate/two_subjects.ts";
import type { Review } from "../report/types.ts";
import { declaredTools, refuseMisspeltTools } from "../suite/misspelt_tools.ts";
import type { Suite } from "../suite/types.ts";
import { saveCheck } from "./save_check.ts";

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
  await using opened = await openSides(suite, gate, session.store, options);
  const { stored, checkout } = opened;
  const candidateSpec = await session.prepare(opened.candidate, options);
  if (session.replayed) await requireReplayable(session.replayed, candidateSpec);
  if (stored) await requireComparable(stored.run, { id: "", created_at: "", ...candidateSpec.header });
  const origin = checkout && { against: checkout.ref, commit: checkout.commit, branch: undefined, dirty: false };
  const rerun = opened.baseline && await session.prepare(opened.baseline, { ...options, shard: undefined }, origin);

  const resampled = withFurtherSampling(candidateSpec, rerun ?? stored!.run, options.confirm);
  const specs = rerun ? [inShardOf(candidateSpec, rerun), resampled] : [resampled];
  const recordings = await session.record(specs, { fresh: true });
  const candidate = recordings.at(-1)!;
  const baseline = stored ?? { run: recordings[0].run };
  if (checkout && !opened.baseline?.replaced) requireBaselineRan(baseline.run, checkout, gate.policy);
  const sides = { baseline: rerun && recordings[0], candidate };
  const { whole, notes } = await sampleFurther(session, sides, gate.wantedSamples(baseline.run, candidate.run));
  if (options.confirm && !resampled.header.resampled) {
    notes.push("--confirm did nothing: captured and replayed samples cannot be taken again.");
  }
  if (whole) recordings.forEach((recording) => recording.finish());

  refuseMisspeltTools(suite, [baseline.run, candidate.run]);
  const review = await gate.judgeRuns(baseline, candidate.run);
  saveCheck(session.store, review.decision, suite.file, options.policy);
  if (session.replayed) {
    notes.push(
      ...regradings(session.replayed, candidate.run).slice(0, 5).map((one) => describeRegrading(one, candidate.run)),
    );
  } else if (specs.some(({ header }) => header.target.registry) && !options.filter?.length && !options.shard) {
    const { recordBaseline, recordCheck } = await import("./record_verdict.ts");
    if (options.baselineTarget !== undefined && options.against === undefined) await recordBaseline(baseline.run);
    await recordCheck(baseline.run.header, candidate.run.header, review.decision);
  }
  return {
    ...review,
    notes: [...opened.notes, ...review.notes, ...notes],
    suite_file: suite.file && displayPath(suite.file),
  };
}
