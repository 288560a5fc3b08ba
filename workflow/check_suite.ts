import { InputError } from "../base/errors.ts";
import { displayPath } from "../base/files.ts";
import type { Outcome, RunWithEvidence } from "../base/run.ts";
import type { Review } from "../report/types.ts";
import { findSuite } from "../suite/find_suite.ts";
import type { Suite, Target } from "../suite/types.ts";
import { changedMinds, describeChangedMind } from "./changed_minds.ts";
import { type GateOptions, loadGate } from "./load_gate.ts";
import { type Baseline, namesFile, openBaseline } from "./open_baseline.ts";
import type { Recording } from "./recording.ts";
import { comparable, judgeRuns, requireSameProject } from "./review_runs.ts";
import type { RunSpec } from "./run_spec.ts";
import { selectTarget } from "./select.ts";
import { type SamplingOptions, Session } from "./session.ts";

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

/** Runs a target, compares it with the baseline and judges the change. All that can be refused is refused first. */
export async function checkSuite(suite: Suite, options: CheckOptions = {}): Promise<Review> {
  const target = selectTarget(suite, options.target);
  refuseContradictions(target, options);
  await using stack = new AsyncDisposableStack();
  const session = stack.use(new Session(suite, options));
  const config = options.policyRef === undefined ? undefined : options.config ?? customName(suite);
  const gate = await loadGate({ ...options, config, suite });
  // A pull request must not choose its own grader, or take too few samples to be caught.
  if (gate.settings) suite = { ...suite, ...gate.settings.sampling, slices: gate.settings.slices };
  const candidateSpec = await session.prepare(suite, target);
  const notes: string[] = [];

  let stored: Baseline | undefined;
  let baselineSpec: RunSpec | undefined;
  if (options.against !== undefined) {
    const { checkOutSuite, requireTwoSources } = await import("./against.ts");
    const checkout = stack.use(await checkOutSuite(suite, options.against, options.setup));
    const old = selectTarget(checkout.suite, options.baselineTarget ?? target.label);
    const origin = { against: options.against, commit: checkout.commit, branch: undefined, dirty: false };
    baselineSpec = await session.prepare(checkout.suite, old, origin);
    requireTwoSources(target, baselineSpec.header.target, candidateSpec.header.target);
    notes.push(...checkout.notes);
  } else if (options.baselineTarget !== undefined) {
    baselineSpec = await session.prepare(suite, selectTarget(suite, options.baselineTarget));
  } else {
    const name = options.baseline ?? "production";
    const ref = namesFile(name) || name.startsWith("baseline:") ? name : `baseline:${name}`;
    stored = await openBaseline(session.store, ref, gate.commit);
    requireSameProject(stored.run.header.project, suite.project);
    // A missing or wrong key for a redacted baseline shows here, before any call is paid for.
    await comparable(stored.run, emptyRun(candidateSpec));
  }

  const recordings = await session.record(baselineSpec ? [baselineSpec, candidateSpec] : [candidateSpec]);
  const candidate = recordings.at(-1)!;
  const rerun = baselineSpec && recordings[0];
  const baseline = stored ?? { run: rerun!.run };
  if (options.resume && session.taken === 0) notes.push("--resume found every sample stored, so nothing was run.");

  const times = options.confirm ?? candidateSpec.header.confirm!;
  const sampleCandidate = samplerOf(session, candidate);
  if (times > 0 && sampleCandidate) {
    const { confirmFlips } = await import("../change/confirm.ts");
    const runs = await comparable(baseline.run, candidate.run);
    const samplers = { baseline: rerun && samplerOf(session, rerun), candidate: sampleCandidate };
    await confirmFlips(runs.baseline, runs.candidate, times, samplers);
  } else if (options.confirm) notes.push("--confirm did nothing: captured and replayed samples cannot be taken again.");
  for (const recording of recordings) recording.finish();

  const review = await judgeRuns(gate, baseline, candidate.run);
  session.store.saveCheck(review.decision);
  if (session.replayed) {
    notes.push(...changedMinds(session.replayed, candidate.run).slice(0, 5).map(describeChangedMind));
  } else if (candidateSpec.header.target.registry && !options.filter?.length && !options.shard) {
    await (await import("./record_verdict.ts")).recordVerdict(candidate.run.header, review.decision.verdict);
  }
  return { ...review, notes: [...review.notes, ...notes], suite_file: suite.file && displayPath(suite.file) };
}

function emptyRun(spec: RunSpec): RunWithEvidence {
  const header = { id: "", created_at: "", ...spec.header };
  return { header, cases: [], outcomes: [], finished: false, evidence: () => ({ samples: [] }) };
}

/** A suite that was found by its usual name may have had another of the usual names at `--policy-ref`. */
function customName({ file }: Suite): string | undefined {
  return file === findSuite(Deno.cwd()) ? undefined : file;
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
  if (rerun && replay !== undefined && !(target.kind === "agent" && target.capture && target.capture !== "otel")) {
    refuse("--replay would give both sides the same stored samples", "compare with --baseline NAME_OR_FILE");
  }
}

function samplerOf(
  session: Session,
  { spec: { target } }: Recording,
): ((caseId: string, repeat: number) => Promise<Outcome>) | undefined {
  if (!target.live) return undefined;
  const cases = new Map(target.cases.map((testCase) => [testCase.id, testCase]));
  return (caseId, repeat) => session.confirm({ target, case: cases.get(caseId)!, repeat, confirming: true });
}
