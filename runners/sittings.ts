import { askedIn, type Conversation } from "../base/model/conversation.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { Sample } from "../base/model/sample.ts";
import { publicName } from "../base/model/public_name.ts";
import { count } from "../base/model/text.ts";
import type { Exam } from "../suite/exam/exam.ts";
import { ownInputOf } from "../suite/exam/form_digest.ts";
import type { Form } from "../suite/exam/forms.ts";
import type { Case, Suite, Target } from "../suite/types.ts";
import { type Answer, answerOf } from "./answers.ts";
import type { Cache } from "./cache.ts";
import type { Simulator } from "./conversation/simulator.ts";
import type { Examiner } from "./examiner.ts";
import { knownTurns } from "./turn.ts";
import type { Job, Runner } from "./types.ts";

/** One form of a case, as one subject sits it. */
export interface Sitting extends Form {
  /** The case with the subject's own default variables, prefix and suffix. Assertions read those of the exam. */
  given: Case;
  runner: Runner;
  /** Set where several forms of a case ask the same, so that one answer serves them all. */
  shared?: SharedAnswers;
}

/** The answers that some forms share, by repeat, each kept until all of them have had it. */
interface SharedAnswers {
  forms: Sitting[];
  waiting: Map<number, { answer: Promise<Answer>; uses: number }>;
}

/** Gives any exam's case as the subject in `suite` is to be asked it. */
export function caseAsker(suite: Suite): (form: Form) => Promise<Case> {
  let ownCases: Map<string, Case> | undefined;
  return async ({ case: testCase, exam }) => {
    if (exam.cases === suite.cases) return testCase;
    const own = ownInputOf(testCase);
    const mine = (ownCases ??= new Map(suite.cases.map((one) => [one.id, one]))).get(testCase.id);
    const isSame = mine && canonicalJson(ownInputOf(mine)) === canonicalJson(own);
    const { variables, prefix, suffix } = isSame ? mine : await suite.withShared(own);
    const conversation = testCase.conversation && await withSharedTurns(testCase.conversation, suite);
    return { ...testCase, variables, prefix, suffix, conversation };
  };
}

async function withSharedTurns(conversation: Conversation, suite: Suite): Promise<Conversation> {
  const turns = conversation.turns.map(async (turn) => {
    if (!turn.own) return turn;
    const { variables, prefix, suffix } = await suite.withShared(turn.own);
    return { ...turn, variables, prefix, suffix };
  });
  return { ...conversation, turns: await Promise.all(turns) };
}

/** The variables that the subject's templates use and the form lacks. */
export function missingVariables({ given, runner }: Sitting): string[] {
  return given.output === undefined ? knownTurns(given).flatMap((turn) => runner.missing?.(turn) ?? []) : [];
}

/** Refuses, before any call, a suite in which a case lacks a variable that the target's templates use. */
export function requireVariables(sittings: Sitting[], label: string): void {
  const lacking = new Map<string, string[]>();
  for (const sitting of sittings) {
    for (const name of new Set(missingVariables(sitting))) lacking.getOrInsert(name, []).push(publicName(sitting.case));
  }
  if (lacking.size === 0) return;
  throw new InputError(Array.from(lacking, ([name, [first, ...others]]) => ({
    message: `Cannot render target "${label}": variable "${name}" is missing from case "${first}"` +
      (others.length > 0 ? ` and ${count(others.length, "other")}` : ""),
    help: "give each case that variable, or correct its name in the template",
  })));
}

/** Lets the forms of a case that ask the same of the same runner share their answers. */
export function shareAnswers(sittings: Sitting[]): void {
  const fit = sittings.filter(({ facts }) => facts.unfit === undefined);
  for (const forms of Map.groupBy(fit, (sitting) => sitting.case.id).values()) {
    if (forms.length === 1) continue;
    for (const alike of Map.groupBy(forms, questionOf).values()) {
      const shared = alike.length > 1 ? { forms: alike, waiting: new Map() } : undefined;
      for (const sitting of alike) sitting.shared = shared;
    }
  }
}

function questionOf({ given, exam: { target }, facts }: Sitting): string {
  const { input, variables, metadata, prefix, suffix, output, stubs, spare_stubs } = given;
  // A target's transform is applied to the answer afterwards. The rest of how it is read is the runner's work.
  const reading = ["http", "trace"].includes(target.kind) ? facts.reading : undefined;
  const steps = stubs && target.kind === "prompt" ? target.max_steps : undefined;
  const turns = given.conversation && askedIn(given.conversation);
  return canonicalJson([input, variables, metadata, prefix, suffix, output, reading, stubs, spare_stubs, steps, turns]);
}

/** Whether the form's samples cost no call of the target, because another form's pay for them. */
export function borrowsAnswers(sitting: Sitting): boolean {
  return sitting.shared !== undefined && sitting.shared.forms[0] !== sitting;
}

/** What a sample is taken with. */
interface Equipment {
  examiner: Examiner;
  simulators: Map<Exam, Simulator>;
  target: Target;
  cache?: Cache;
  signal: AbortSignal;
}

/** Asks the subject, and has the form's own exam grade the answer. */
export async function sit(
  sitting: Sitting,
  { repeat, confirming }: Pick<Job, "repeat" | "confirming">,
  { examiner, simulators, target, cache, signal }: Equipment,
): Promise<Sample> {
  const { runner, given } = sitting;
  const simulator = given.conversation?.user && simulatorOf(sitting, simulators);
  const laterTurns = () => [target, questionOf(sitting), given.conversation!.turns];
  const ask = () => answerOf(runner, { case: given, repeat, confirming }, { signal, cache, simulator, laterTurns });
  const answer = await (sitting.shared ? sharedAnswer(sitting.shared, repeat, ask) : ask());
  try {
    return { ...await examiner({ case: sitting.case, repeat, confirming }, answer, signal), case_id: sitting.id };
  } catch (error) {
    // An old form's grader may be gone. That must not stop the check of today's forms.
    if (!(error instanceof InputError) || sitting.facts.old_form_of === undefined) throw error;
    return { case_id: sitting.id, repeat, confirming, error: error.message };
  }
}

/** A conversation that serves a base commit's form too is played as that commit has it, with that commit's variables. */
function simulatorOf(sitting: Sitting, simulators: Map<Exam, Simulator>): Simulator | undefined {
  const forms = sitting.shared?.forms ?? [sitting];
  const simulator = simulators.get((forms.find(({ exam }) => exam.commit) ?? sitting).exam);
  if (!simulator || forms.some(({ facts }) => facts.old_form_of === undefined)) return simulator;
  // An old form's simulator may be gone. That must not stop the check of today's forms.
  const asSampleError = (error: unknown) => Promise.reject(new Error(messageOf(error)));
  return { ...simulator, next: (...question) => simulator.next(...question).catch(asSampleError) };
}

function sharedAnswer({ forms, waiting }: SharedAnswers, repeat: number, ask: () => Promise<Answer>): Promise<Answer> {
  const entry = waiting.getOrInsertComputed(repeat, () => ({ answer: ask(), uses: 0 }));
  if (++entry.uses === forms.length) waiting.delete(repeat);
  return entry.answer;
}
