import { compileAssertion } from "../assertions/compile.ts";
import { inEveryTurn, inTurn } from "../assertions/in_turn.ts";
import { scriptsOf } from "../assertions/scripts.ts";
import type { Assertion } from "../assertions/types.ts";
import type { Provider } from "../base/model/provider.ts";
import type { AssertionInfo, RunCase, RunHeader, RunWithEvidence } from "../base/model/run.ts";
import { RECORDED_OUTCOME } from "../runners/exam_cases.ts";
import { type Exam, graderOf, withExamFields } from "../suite/exam/exam.ts";
import { formFacts, readingDigest, rewritesOf } from "../suite/exam/form_digest.ts";
import type { Form } from "../suite/exam/forms.ts";
import type { Case, Target } from "../suite/types.ts";

/** The model that graded a stored run. Format 1 names only its target's, which is taken to be reached like today's. */
export function storedGrader({ exam, target }: RunHeader, today: Target): Provider | undefined {
  if (exam) return exam.grader;
  const own = graderOf(today);
  return own && own.type === target.provider ? { ...own, model: target.model } : undefined;
}

/**
 * The exam that a stored run sat, as far as that is data, where it has forms that `known` lacks. No script is taken
 * from a run: a form that needs one, other than as today's suite has it, is left out.
 */
export async function storedExam(run: RunWithEvidence, today: Exam, known: Form[]): Promise<Exam | undefined> {
  const exam = readAsThen(run.header, today);
  if (!exam) return undefined;
  const reading = readingDigest(exam);
  const byDigest = new Map(known.map((form) => [form.facts.digest, form]));
  const stored = run.cases.filter(({ form }) => form && form.old_form_of === undefined);
  const isKnown = ({ form }: RunCase): boolean => byDigest.has(form!.digest);
  if (stored.every(isKnown) && known.some(({ facts }) => facts.reading === reading)) return undefined;

  const rebuild = caseRebuilder(run, exam, known);
  const factsOf = formFacts(exam);
  const cases: Case[] = [];
  for (const runCase of stored) {
    const testCase = byDigest.get(runCase.form!.digest)?.case ?? await rebuild(runCase);
    // What was stored may be less than was asked, as when a secret was taken out of it.
    if (testCase && factsOf(testCase).digest === runCase.form!.digest) cases.push(testCase);
  }
  return { ...exam, cases };
}

/** An exam without cases that reads and grades answers as the run's did. Another target's way of reading is its own. */
function readAsThen({ exam, target: { label, kind } }: RunHeader, today: Exam): Exam | undefined {
  if (!exam) return undefined;
  const isSuccessor = label === today.target.label || !today.suite.targets.some((target) => target.label === label);
  const target = isSuccessor && kind === today.target.kind ? withExamFields(today.target, exam.reading) : today.target;
  const hasOwnScript = rewritesOf(target).some((code) => !rewritesOf(today.target).includes(code));
  return hasOwnScript ? undefined : { suite: today.suite, target, cases: [], grader: exam.grader };
}

function caseRebuilder(
  run: RunWithEvidence,
  exam: Exam,
  known: Form[],
): (stored: RunCase) => Promise<Case | undefined> {
  const todays = known.filter((form) => form.exam.suite === exam.suite).map((form) => form.case);
  const compiled = new Map([RECORDED_OUTCOME, ...todays.flatMap((one) => one.assertions)].map((one) => [one.id, one]));
  const byId = new Map(todays.map((one) => [one.id, one]));

  async function assertionOf({ id, spec }: AssertionInfo): Promise<Assertion | undefined> {
    if (compiled.has(id)) return compiled.get(id);
    if (!spec || scriptsOf(spec).length > 0) return undefined;
    const { turn, every_turn, ...written } = spec;
    const assertion = await compileAssertion(written, exam.suite.dir).catch(() => undefined);
    if (assertion && every_turn) return inEveryTurn(assertion);
    return assertion && turn !== undefined ? inTurn(assertion, turn as number) : assertion;
  }

  return async ({ id, derived_id, metadata, rewrite_digest, assertions: infos }) => {
    const assertions = await Promise.all(infos.map(assertionOf));
    if (!assertions.every((assertion) => assertion !== undefined)) return undefined;
    const { input, variables = {}, written } = run.evidence(id);
    const transform = rewrite_digest && (byId.get(id) ?? todays[0]).transform;
    return { id, derived_id, input, variables, metadata, ...written, assertions, transform };
  };
}
