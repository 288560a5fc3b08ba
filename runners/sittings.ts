import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { Sample } from "../base/model/sample.ts";
import { publicName } from "../base/model/public_name.ts";
import { count } from "../base/model/text.ts";
import { ownInputOf } from "../suite/exam/form_digest.ts";
import type { Form } from "../suite/exam/forms.ts";
import type { Case, Suite } from "../suite/types.ts";
import { type Answer, answerOf } from "./answers.ts";
import type { Cache } from "./cache.ts";
import type { Examiner } from "./examiner.ts";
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
    return { ...testCase, variables, prefix, suffix };
  };
}

/** The variables that the subject's templates use and the form lacks. */
export function missingVariables({ given, runner }: Sitting): string[] {
  return given.output === undefined ? runner.missing?.(given) ?? [] : [];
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
  const { input, variables, metadata, prefix, suffix, output, stubs } = given;
  // A target's transform is applied to the answer afterwards. The rest of how it is read is the runner's work.
  const reading = ["http", "trace"].includes(target.kind) ? facts.reading : undefined;
  const steps = stubs && target.kind === "prompt" ? target.max_steps : undefined;
  return canonicalJson([input, variables, metadata, prefix, suffix, output, reading, stubs, steps]);
}

/** Whether the form's samples cost no call of the target, because another form's pay for them. */
export function borrowsAnswers(sitting: Sitting): boolean {
  return sitting.shared !== undefined && sitting.shared.forms[0] !== sitting;
}

/** Asks the subject, and has the form's own exam grade the answer. */
export async function sit(
  sitting: Sitting,
  { repeat, confirming }: Pick<Job, "repeat" | "confirming">,
  { examiner, cache, signal }: { examiner: Examiner; cache?: Cache; signal: AbortSignal },
): Promise<Sample> {
  const ask = () => answerOf(sitting.runner, { case: sitting.given, repeat, confirming }, signal, cache);
  const answer = await (sitting.shared ? sharedAnswer(sitting.shared, repeat, ask) : ask());
  try {
    return { ...await examiner({ case: sitting.case, repeat, confirming }, answer, signal), case_id: sitting.id };
  } catch (error) {
    // An old form's grader may be gone. That must not stop the check of today's forms.
    if (!(error instanceof InputError) || sitting.facts.old_form_of === undefined) throw error;
    return { case_id: sitting.id, repeat, confirming, error: error.message };
  }
}

function sharedAnswer({ forms, waiting }: SharedAnswers, repeat: number, ask: () => Promise<Answer>): Promise<Answer> {
  const entry = waiting.getOrInsertComputed(repeat, () => ({ answer: ask(), uses: 0 }));
  if (++entry.uses === forms.length) waiting.delete(repeat);
  return entry.answer;
}
