import { displayPath, workingFolder } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import { describeRegrading, regradings } from "../change/regraded.ts";
import type { SamplingLimits } from "../change/wanted_samples.ts";
import { sampleFurther } from "../engine/further_sampling.ts";
import { inShardOf, type RunSpec } from "../engine/run_spec.ts";
import { selectTarget } from "../engine/select.ts";
import { type SamplingOptions, Session } from "../engine/session.ts";
import { requireComparable } from "../gate/gate.ts";
import { type Baseline, namesFile, openBaseline } from "../gate/open_baseline.ts";
import { type GateOptions, openGate } from "../gate/open_gate.ts";
import { trustedSuite } from "../gate/trusted_suite.ts";
import type { Review } from "../report/types.ts";
import { capturesModelCalls } from "../runners/prepare_target.ts";
import { DEFAULT_BASELINE } from "../store/baselines.ts";
import { findSuite } from "../suite/find_suite.ts";
import type { Suite, Target } from "../suite/types.ts";

/** What to run, what to compare it with, and what judges the change. */
export interface CheckOptions extends SamplingOptions, Omit<GateOptions, "suite"> {
  /** The candidate's label. The default is `candidate`, `agent`, `baseline` or the only target. */
  target?: string;
  /** A promoted baseline's name, or an exported file. The default is `production`. */
  baseline?: string;
  /** The label of a target to run as the baseline. */
  baselineTarget?: string;
  /** A git ref whose target runs as the baseline, on today's cases. */
  against?: string;
  /** A shell command that prepares the checkout of `against`. */
  setup?: string;
  /** How many more samples a suspected regression gets. The default is the suite's `confirm`. */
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
  refuseContradictions(selectTarget(suite, options.target), options);
  await using stack = new AsyncDisposableStack();
  const session = stack.use(new Session(suite, options));
  const config = options.policyRef === undefined ? undefined : options.config ?? customName(suite);
  const gate = await openGate({ ...options, config, suite });
  if (gate.trusted?.settings) suite = trustedSuite(suite, gate.trusted.settings);
  const candidateSpec = await session.prepare(suite, selectTarget(suite, options.target), options);

  const unsharded = { ...options, shard: undefined };
  let stored: Baseline | undefined;
  let rerun: RunSpec | undefined;
  if (options.against !== undefined) {
    const checkout = stack.use(
      await (await import("../gate/checkout.ts")).checkOutSuite(suite, options.against, options.setup),
    );
    rerun = await (await import("../gate/against.ts")).prepareAgainst(
      session,
      checkout,
      suite,
      candidateSpec,
      unsharded,
    );
  } else if (options.baselineTarget !== undefined) {
    rerun = await session.prepare(suite, selectTarget(suite, options.baselineTarget), unsharded);
  } else {
    const name = options.baseline ?? DEFAULT_BASELINE;
    const ref = namesFile(name) || name.startsWith("baseline:") ? name : `baseline:${name}`;
    stored = await openBaseline(session.store, ref, gate.trusted?.commit);
    await requireComparable(stored.run, { id: "", created_at: "", ...candidateSpec.header });
  }

  const specs = rerun ? [inShardOf(candidateSpec, rerun), candidateSpec] : [candidateSpec];
  const recordings = await session.record(specs, { fresh: true });
  const candidate = recordings.at(-1)!;
  const baseline = stored ?? { run: recordings[0].run };
  const sides = { baseline: rerun && recordings[0], candidate };
  const wanted = (limits: SamplingLimits) => gate.wantedSamples(baseline.run, candidate.run, limits);
  const { whole, notes } = await sampleFurther(session, sides, wanted, options.confirm);
  if (whole) recordings.forEach((recording) => recording.finish());

  const review = await gate.judgeRuns(baseline, candidate.run);
  session.store.saveCheck(review.decision);
  if (session.replayed) {
    notes.push(...regradings(session.replayed, candidate.run).slice(0, 5).map(describeRegrading));
  } else if (candidateSpec.header.target.registry && !options.filter?.length && !options.shard) {
    await (await import("./record_verdict.ts")).recordCheck(baseline.run.header, candidate.run.header, review.decision);
  }
  return { ...review, notes: [...review.notes, ...notes], suite_file: suite.file && displayPath(suite.file) };
}

/** A suite that was found by its usual name may have had another of the usual names at `--policy-ref`. */
function customName({ file }: Suite): string | undefined {
  return file === findSuite(workingFolder()) ? undefined : file;
}

function refuseContradictions(target: Target, options: CheckOptions): void {
  const { baseline, baselineTarget, against, setup, replay } = options;
  const refuse = (reason: string, help: string): never => {
    throw new InputError({ message: `Cannot check: ${reason}`, help });
  };
  const rerun = against !== undefined ? "--against" : baselineTarget !== undefined ? "--baseline-target" : undefined;
  if (rerun && baseline !== undefined) refuse(`--baseline and ${rerun} each name the baseline`, "keep one");
  if (setup !== undefined && against === undefined) refuse("--setup prepares a checkout", "add --against GIT_REF");
  if (against === undefined && baselineTarget === target.label) {
    refuse(`target "${target.label}" would be compared with itself`, "name the candidate with -t");
  }
  if (rerun && replay !== undefined && !capturesModelCalls(target)) {
    refuse("--replay would give both sides the same stored samples", "compare with --baseline NAME_OR_FILE");
  }
}
