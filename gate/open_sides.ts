import { InputError } from "../base/model/errors.ts";
import { selectTarget } from "../engine/select.ts";
import { capturesModelCalls } from "../runners/answers.ts";
import type { Subject } from "../runners/open_subject.ts";
import { DEFAULT_BASELINE } from "../store/baselines.ts";
import type { Store } from "../store/store.ts";
import { type Exam, examOf, graderOf } from "../suite/exam/exam.ts";
import type { Suite, Target } from "../suite/types.ts";
import type { Checkout } from "./checkout.ts";
import type { Gate } from "./gate.ts";
import { type Baseline, namesFile, openBaseline } from "./open_baseline.ts";
import { counterpartOf, judgedTarget, requireJudgedAsThen } from "./pair_targets.ts";
import { storedExam, storedGrader } from "./stored_exam.ts";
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

/** The two sides of a check. The baseline is either run now, or stored. */
export interface Sides extends AsyncDisposable {
  candidate: Subject;
  baseline?: Subject;
  stored?: Baseline;
  /** The commit that the baseline is run from, where that is not the working tree. */
  checkout?: Checkout;
}

/** Settles who is compared with whom, and which exams each sits: every base commit's, and then the working tree's. */
export async function openSides(
  suite: Suite,
  gate: Gate,
  store: Store,
  options: SideOptions,
): Promise<Sides & { notes: string[] }> {
  refuseContradictions(gate, options);
  await using stack = new AsyncDisposableStack();
  const checkouts = await checkOutBases(suite, gate, options, stack);
  const [base] = checkouts;
  const today = base?.today ?? suite;
  const target = judgedTarget(today, base?.suite, options.target);
  const isLive = (options.against ?? options.baselineTarget) !== undefined;
  const sides = isLive
    ? liveSides(today, target, checkouts, options)
    : await storedSides(today, target, checkouts, await openStored(store, gate, options));
  if (sides.baseline) await requireTwoSubjects(sides.baseline, sides.candidate, sides.checkout);
  if (sides.stored && !base && options.target === undefined) {
    requireJudgedAsThen(sides.stored.run.header, today, target);
  }
  if (sides.stored) requireHeardPrompt(sides.stored.run.header.target.prompt_digest, sides.candidate);
  if (sides.stored) await requireFreshRecording(sides.stored.run, sides.candidate, gate.trusted?.commit);
  const notes = sides.checkout ? await unchangedSubjectNotes(sides.baseline!, sides.candidate, sides.checkout) : [];
  const cleanup = stack.move();
  return { ...sides, notes, [Symbol.asyncDispose]: () => cleanup.disposeAsync() };
}

/** The commit of `--against`, then that of `--policy-ref` if it is another and has a suite. */
async function checkOutBases(
  today: Suite,
  { trusted }: Gate,
  { against, setup }: SideOptions,
  stack: AsyncDisposableStack,
): Promise<Checkout[]> {
  const checkouts: Checkout[] = [];
  const checkOut = async (ref: string) =>
    checkouts.push(stack.use(await (await import("./checkout.ts")).checkOutSuite(today, ref, setup)));
  if (against !== undefined) await checkOut(against);
  if (trusted?.settings && today.file && trusted.commit !== checkouts[0]?.commit) await checkOut(trusted.ref);
  return checkouts;
}

function liveSides(
  today: Suite,
  target: Target,
  checkouts: Checkout[],
  { against, baselineTarget, replay }: SideOptions,
): Omit<Sides, keyof AsyncDisposable> {
  if (replay !== undefined && !capturesModelCalls(target)) {
    refuse("--replay would give both sides the same stored samples", "compare with --baseline NAME_OR_FILE");
  }
  if (against === undefined && baselineTarget === target.label) {
    refuse(`target "${target.label}" would be compared with itself`, "name the candidate with -t");
  }
  // Under --policy-ref a change cannot rewrite the baseline's target either, unless the commit has none to run.
  const [base] = checkouts;
  const isCommitted = base?.suite.targets.some(({ label, kind }) => label === baselineTarget && kind !== "trace");
  const checkout = against !== undefined || isCommitted ? base : undefined;
  const suite = checkout?.suite ?? today;
  const baseline = baselineTarget === undefined
    ? counterpartOf(target, today, suite) ?? selectTarget(suite)
    : selectTarget(suite, baselineTarget);

  const grader = graderOf(baseline);
  const examsOf = (subject: Target, home: Suite) => {
    const examIn = (other: Suite, commit?: string): Exam => {
      const paired = other === home ? subject : counterpartOf(subject, home, other);
      return { ...examOf(other, paired ?? (home === today ? baseline : target), grader), commit };
    };
    return { today: examIn(today), older: checkouts.map(({ suite, commit }) => examIn(suite, commit)) };
  };
  const [was, is] = [grader, graderOf(target)];
  const replaced = checkout && was && (was.type !== is?.type || was.model !== is.model);
  return {
    checkout,
    candidate: { suite: today, target, exams: examsOf(target, today) },
    baseline: { suite, target: baseline, exams: examsOf(baseline, suite), replaced },
  };
}

function storedSides(
  today: Suite,
  target: Target,
  checkouts: Checkout[],
  stored: Baseline,
): Omit<Sides, keyof AsyncDisposable> {
  const grader = storedGrader(stored.run.header, target);
  const exam = examOf(today, target, grader);
  const older = checkouts.map(({ suite, commit }) => {
    return { ...examOf(suite, counterpartOf(target, today, suite) ?? target, grader), commit };
  });
  const exams = { today: exam, older, stored: storedExam.bind(undefined, stored.run, exam) };
  return { stored, candidate: { suite: today, target, exams } };
}

function openStored(store: Store, gate: Gate, { baseline = DEFAULT_BASELINE }: SideOptions): Promise<Baseline> {
  const ref = namesFile(baseline) || baseline.startsWith("baseline:") ? baseline : `baseline:${baseline}`;
  return openBaseline(store, ref, gate.trusted?.commit);
}

function refuseContradictions({ trusted }: Gate, { baseline, baselineTarget, against, setup }: SideOptions): void {
  const rerun = against !== undefined ? "--against" : baselineTarget !== undefined ? "--baseline-target" : undefined;
  if (rerun && baseline !== undefined) refuse(`--baseline and ${rerun} each name the baseline`, "keep one");
  if (setup !== undefined && against === undefined && !trusted) {
    refuse("--setup prepares a checkout", "add --against GIT_REF");
  }
}

function refuse(reason: string, help: string): never {
  throw new InputError({ message: `Cannot check: ${reason}`, help });
}
