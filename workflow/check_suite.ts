import { displayPath } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import type { Run } from "../base/model/run.ts";
import { describeRegrading, regradings } from "../change/regraded.ts";
import { sampleFurther } from "../engine/further_sampling.ts";
import { type SamplingOptions, Session } from "../engine/session.ts";
import type { FirstCheck } from "../gate/first_suite.ts";
import { type GateOptions, openGate } from "../gate/open_gate.ts";
import { openSides, type SideOptions } from "../gate/open_sides.ts";
import { worstVerdict } from "../policy/findings.ts";
import type { Decision } from "../policy/types.ts";
import type { Review, Reviews } from "../report/types.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { declaredTools, refuseMisspeltTools } from "../suite/misspelt_tools.ts";
import type { Suite } from "../suite/types.ts";
import { saveChecks } from "./save_check.ts";
import { takePlanned } from "./take_planned.ts";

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
  const [review] = await checkTargets(suite, options, false);
  return review;
}

/**
 * Checks every target against its own baseline. The worst verdict stands, and the targets share the policy's `alpha`.
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite, openStore, promoteRun, runSuite } from "@driftgate/driftgate";
 * const cases = [{ input: "Hi", assertions: [{ type: "contains", value: "Hello" }] }];
 * const suite = await defineSuite({ targets: { small: () => "Hello", large: () => "Hello there" }, cases });
 * const store = openStore(Deno.makeTempDirSync());
 * await runSuite(suite, { targets: "all", store: store.dir });
 * for (const label of ["small", "large"]) await promoteRun(store, label, { baseline: "production" });
 * assert.equal((await checkAll(suite, { store: store.dir })).verdict, "pass");
 * ```
 */
export async function checkAll(suite: Suite, options: CheckOptions = {}): Promise<Reviews> {
  const targets = await checkTargets(suite, options, true);
  return { verdict: worstVerdict(targets.map(({ decision }) => decision.verdict)), targets };
}

async function checkTargets(suite: Suite, options: CheckOptions, all: boolean): Promise<Review[]> {
  await using session = new Session(suite, options, () => Promise.resolve(gate.policy));
  const { policyRef, bareCommit, notes: firstNotes } = await readRefs(suite, options);
  const gateOptions = { ...options, policyRef, config: options.config ?? suite.file, suite };
  let gate = await openGate(gateOptions);
  refuseMisspeltTools(suite);
  // A trusted policy may name a tool that this change renames, which only the runs can show.
  if (!gate.trusted) gate.policy.refuseMisspeltTools(declaredTools(suite));
  await using lineup = await openSides(suite, gate, session.store, { ...options, all, bareCommit });
  // New targets take no share, so that adding some cannot blunt the test of the others.
  const shares = lineup.judged.filter(({ absent }) => !absent).length;
  if (shares > 1) {
    gate = await openGate({ ...gateOptions, params: { ...options.params, alpha: gate.policy.alpha / shares } });
  }

  const reviews: Review[] = [];
  for (const { sides, baseline, candidate, live } of await takePlanned(session, gate, lineup.judged, options)) {
    const { whole, notes } = await sampleFurther(session, live, gate.wantedSamples(baseline.run, candidate));
    if (whole) [live.baseline, live.candidate].forEach((recording) => recording?.finish());
    if (options.confirm && !candidate.header.resampled) {
      notes.push("--confirm did nothing: captured and replayed samples cannot be taken again.");
    }
    refuseMisspeltTools(suite, [baseline.run, candidate]);
    const review = await gate.judgeRuns(baseline, candidate, reviews.length === 0 ? lineup.removed : []);
    if (session.replayed) {
      const shown = regradings(session.replayed, candidate).slice(0, SHOWN_REGRADINGS);
      notes.push(...shown.map((one) => describeRegrading(one, candidate)));
    } else await recordInRegistry(baseline.run, candidate, review.decision, options);
    reviews.push({
      ...review,
      notes: [...firstNotes, ...await lineup.notesOn(sides), ...review.notes, ...notes],
      suite_file: suite.file && displayPath(suite.file),
    });
  }
  saveChecks(session.store, reviews.map(({ decision }) => decision), suite.file, options.policy);
  return reviews;
}

async function readRefs(suite: Suite, options: CheckOptions): Promise<FirstCheck> {
  const { against, policyRef, setup } = options;
  if ((against ?? policyRef) !== undefined) return (await import("../gate/first_suite.ts")).firstCheck(suite, options);
  if (setup === undefined) return { notes: [] };
  throw new InputError({ message: "Cannot check: --setup prepares a checkout", help: "add --against GIT_REF" });
}

/** Only a check of every case says something of a registry version. */
async function recordInRegistry(
  baseline: Run,
  candidate: StoredRun,
  decision: Decision,
  { filter, shard, baselineTarget, against }: CheckOptions,
): Promise<void> {
  if (filter?.length || shard || ![baseline, candidate].some(({ header }) => header.target.registry)) return;
  const { recordBaseline, recordCheck } = await import("./record_verdict.ts");
  if (baselineTarget !== undefined && against === undefined) await recordBaseline(baseline);
  await recordCheck(baseline.header, candidate.header, decision);
}
