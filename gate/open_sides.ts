import { InputError } from "../base/model/errors.ts";
import { selectTarget } from "../engine/select.ts";
import { capturesModelCalls } from "../runners/answers.ts";
import { DEFAULT_BASELINE } from "../store/baselines.ts";
import type { Store } from "../store/store.ts";
import type { Suite, Target } from "../suite/types.ts";
import type { Checkout } from "./checkout.ts";
import type { Gate } from "./gate.ts";
import { type Baseline, namesFile, openBaseline } from "./open_baseline.ts";
import { counterpartOf, judgedTarget, requireJudgedAsThen } from "./pair_targets.ts";
import { type Lineup, liveSides, newSides, type Sides, storedSides, type Suites } from "./sides.ts";
import { requireFreshRecording } from "./two_recordings.ts";
import { requireHeardPrompt, requireTwoSubjects } from "./two_subjects.ts";
import { unchangedSubjectNotes } from "./unchanged_subject.ts";

/** What to compare. */
export interface SideOptions {
  /** The candidate's label. The default is `candidate`, `agent`, `baseline` or the only target. */
  target?: string;
  /** A promoted baseline's name, or an exported file. The default is `production`. */
  baseline?: string;
  /** The label of a target to run as the baseline. */
  baselineTarget?: string;
  /** A git ref whose target runs as the baseline, and whose exam the candidate sits. */
  against?: string;
  /** A shell command that prepares the checkout of `against` or `policyRef`. */
  setup?: string;
  /** A run whose answers are used in place of live ones. */
  replay?: string;
}

/** What the check itself adds to the options. */
interface Scope {
  /** Every target is judged. */
  all?: boolean;
  /** The commit of `against`, if it is from before the suite was added. */
  bareCommit?: string;
}

/** Settles who is compared with whom, and refuses a comparison that could tell nothing. */
export async function openSides(
  suite: Suite,
  gate: Gate,
  store: Store,
  options: SideOptions & Scope,
): Promise<Lineup & AsyncDisposable & { notesOn(sides: Sides): Promise<string[]> }> {
  refuseContradictions(options);
  await using stack = new AsyncDisposableStack();
  const checkouts = await checkOutBases(suite, gate, options, stack);
  const lineup = await lineUp({ today: checkouts[0]?.today ?? suite, checkouts }, gate, store, options);
  for (const { baseline, stored, candidate, checkout } of lineup.judged) {
    if (baseline) await requireTwoSubjects(baseline, candidate, checkout);
    if (stored) requireHeardPrompt(stored.run.header.target.prompt_digest, candidate);
    if (stored) await requireFreshRecording(stored.run, candidate, gate.trusted?.commit);
  }
  const cleanup = stack.move();
  return {
    ...lineup,
    notesOn: async ({ baseline, candidate, checkout }) =>
      checkout && !options.all ? await unchangedSubjectNotes(baseline!, candidate, checkout) : [],
    [Symbol.asyncDispose]: () => cleanup.disposeAsync(),
  };
}

/** The commit of `--against`, then that of `--policy-ref` if it is another and has a suite. */
async function checkOutBases(
  today: Suite,
  { trusted }: Gate,
  { against, setup, bareCommit }: SideOptions & Scope,
  stack: AsyncDisposableStack,
): Promise<Checkout[]> {
  const checkouts: Checkout[] = [];
  const checkOut = async (ref: string) =>
    checkouts.push(stack.use(await (await import("./checkout.ts")).checkOutSuite(today, ref, setup)));
  if (against !== undefined && !bareCommit) await checkOut(against);
  if (trusted?.settings && today.file && trusted.commit !== checkouts[0]?.commit) await checkOut(trusted.ref);
  return checkouts;
}

async function lineUp(suites: Suites, gate: Gate, store: Store, options: SideOptions & Scope): Promise<Lineup> {
  const { today, checkouts: [base] } = suites;
  const { all, against, baselineTarget, bareCommit, baseline = DEFAULT_BASELINE } = options;
  const judgedOne = () => judgedTarget(today, base?.suite, options.target);
  if (bareCommit) {
    const absent = { origin: { against, commit: bareCommit } };
    const targets = all ? today.targets : [judgedOne()];
    return { judged: targets.map((target) => newSides(suites, target, absent)), removed: [] };
  }
  if (all) {
    const { allAgainstCommit, allAgainstStored } = await import("./all_targets.ts");
    return against === undefined ? allAgainstStored(suites, store, baseline, gate.trusted) : allAgainstCommit(suites);
  }
  const target = judgedOne();
  if ((against ?? baselineTarget) !== undefined) {
    return { judged: [withLiveBaseline(suites, target, options)], removed: [] };
  }
  const stored = await openStored(store, gate, baseline);
  if (!base && options.target === undefined) requireJudgedAsThen(stored.run.header, today, target);
  return { judged: [storedSides(suites, target, stored)], removed: [] };
}

function withLiveBaseline(suites: Suites, target: Target, { against, baselineTarget, replay }: SideOptions): Sides {
  if (replay !== undefined && !capturesModelCalls(target)) {
    refuse("--replay would give both sides the same stored samples", "compare with --baseline NAME_OR_FILE");
  }
  if (against === undefined && baselineTarget === target.label) {
    refuse(`target "${target.label}" would be compared with itself`, "name the candidate with -t");
  }
  // Under --policy-ref a change cannot rewrite the baseline's target either, unless the commit has none to run.
  const { today, checkouts: [base] } = suites;
  const isCommitted = base?.suite.targets.some(({ label, kind }) => label === baselineTarget && kind !== "trace");
  const checkout = against !== undefined || isCommitted ? base : undefined;
  const suite = checkout?.suite ?? today;
  const baseline = baselineTarget === undefined
    ? counterpartOf(target, today, suite) ?? selectTarget(suite)
    : selectTarget(suite, baselineTarget);
  return liveSides(suites, target, baseline, checkout);
}

function openStored(store: Store, gate: Gate, baseline: string): Promise<Baseline> {
  const ref = namesFile(baseline) || baseline.startsWith("baseline:") ? baseline : `baseline:${baseline}`;
  return openBaseline(store, ref, gate.trusted?.commit);
}

function refuseContradictions({ all, target, baseline, baselineTarget, against, replay }: SideOptions & Scope): void {
  const rerun = against !== undefined ? "--against" : baselineTarget !== undefined ? "--baseline-target" : undefined;
  if (rerun && baseline !== undefined) refuse(`--baseline and ${rerun} each name the baseline`, "keep one");
  if (!all) return;
  for (
    const [flag, value] of Object.entries({ "-t": target, "--baseline-target": baselineTarget, "--replay": replay })
  ) {
    if (value !== undefined) {
      refuse(
        `--all compares each target with its own baseline, and ${flag} is for one`,
        "keep one",
      );
    }
  }
}

function refuse(reason: string, help: string): never {
  throw new InputError({ message: `Cannot check: ${reason}`, help });
}
