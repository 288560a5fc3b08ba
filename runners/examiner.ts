import { gradeAll, gradeReply } from "../assertions/grade.ts";
import { anchored } from "../assertions/scripts.ts";
import { compileTransform, type Transform } from "../assertions/transform.ts";
import type { GradingContext } from "../assertions/types.ts";
import { loadScript } from "../base/lang/script.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import type { Reply, Sample } from "../base/model/sample.ts";
import type { ToolDeclaration } from "../base/model/target_info.ts";
import type { Exam } from "../suite/exam/exam.ts";
import { rewritesOf } from "../suite/exam/form_digest.ts";
import type { Case } from "../suite/types.ts";
import { type Answer, isStoredAnswer } from "./answers.ts";
import type { Equipment as GradersEquipment } from "./graders.ts";
import { type Contract, underContract } from "./tool_contract.ts";
import type { Job } from "./types.ts";

/** Turns an answer into a sample. Throws only when `signal` aborts, or with an `InputError` when the run must stop. */
export type Examiner = (job: Job, answer: Answer, signal: AbortSignal) => Promise<Sample>;

/** What an examiner works with. */
interface Equipment extends GradersEquipment {
  contract: Contract;
  /** What assertions know of the tools. */
  tools?: ToolDeclaration[];
}

/**
 * Holds each answer to the tool contract, then transforms and grades it. A script that does not load, or a grader's
 * missing key, is an `InputError` here, before anything is paid for.
 */
export async function openExaminer(exam: Exam, cases: Case[], equipment: Equipment): Promise<Examiner> {
  const { environment, contract, tools } = equipment;
  const { dir, variables: env } = environment;
  const { target } = exam;
  await loadScripts(exam, cases);
  const transform = target.transform === undefined ? undefined : transformOf(exam);
  const asksGrader = cases.some(({ assertions }) => assertions.some(({ grader_calls }) => grader_calls > 0));
  const graders = asksGrader && await (await import("./graders.ts")).openGraders(exam, cases, equipment);
  const talks = cases.some(({ conversation }) => conversation);
  const conversations = talks ? await import("./conversation/examine.ts") : undefined;

  return async (job, { reply: { prompt, message: _, added: _added, turns, ...raw }, error }, signal) => {
    const { case: testCase, repeat, confirming } = job;
    const { id: case_id, input, variables, metadata } = { ...testCase, ...raw.record };
    const grader = graders ? graders(job, signal) : undefined;
    const ask = grader?.ask ?? noGrader;
    let context: GradingContext = { case_id, input, variables, metadata, prompt, tools, dir, env, ask };
    let reply = { ...raw, trace: undefined } as Reply;
    const rendered = repeat === 0 ? turns?.[0]?.prompt ?? prompt : undefined;
    // A record's own `passed` is for an assertion to read. Only the grade passes a sample.
    const sampleWith = (result: Partial<Sample>): Sample => (
      { case_id, repeat, confirming, ...reply, ...rendered && { prompt: [rendered] }, passed: undefined, ...result }
    );
    try {
      if (turns) {
        const examined = new conversations!.ExaminedTurns(turns, testCase, contract, transform);
        // Half a conversation has no last answer.
        reply = { ...examined.whole, ...raw, output: undefined } as Partial<Reply> as Reply;
        if (error === undefined) {
          await examined.readAnswers(context);
          reply = { ...raw, ...examined.whole, reused: raw.reused ?? examined.whole.reused } as Reply;
        }
        context = examined.contextOver(context);
      } else {
        reply = underContract(raw, contract) as Reply;
        if (transform && error === undefined && !isStoredAnswer(raw)) reply = await transform(reply, context);
      }
      if (error !== undefined) return sampleWith({ error, checks: await brokenProhibitions(testCase, reply, context) });
      const grade = await gradeReply(testCase, reply, context);
      if (grade.error === undefined) grader?.keep();
      return sampleWith(grade);
    } catch (failure) {
      signal.throwIfAborted();
      if (failure instanceof InputError) throw failure;
      return sampleWith({ error: error ?? messageOf(failure), output: undefined });
    }
  };
}

/** A call or a turn that came before a crash still happened. Of what came after it, nothing is known. */
async function brokenProhibitions(testCase: Case, reply: Reply, context: GradingContext): Promise<Sample["checks"]> {
  if (!reply.trace && !reply.turns) return undefined;
  const assertions = testCase.assertions.filter(({ prohibition, needs_trace, grader_calls, spec }) =>
    prohibition && (spec.turn ?? spec.every_turn ? grader_calls === 0 : needs_trace && reply.trace)
  );
  const { checks } = await gradeAll({ assertions }, { ...reply, output: "", unknown: undefined }, context);
  return checks.filter(({ passed }) => !passed);
}

async function loadScripts({ suite, target }: Exam, cases: Case[]): Promise<void> {
  const scripts = new Set(rewritesOf(target));
  for (const { assertions, transform } of cases) {
    if (transform) scripts.add(transform);
    for (const assertion of assertions) assertion.scripts?.forEach((code) => scripts.add(code));
  }
  for (const code of scripts) await loadScript(anchored(code, suite.dir));
}

function transformOf({ suite, target: { label, transform } }: Exam): Transform {
  try {
    return compileTransform(transform!, suite.dir);
  } catch (error) {
    throw new InputError({ message: `Cannot compile the transform of target "${label}": ${messageOf(error)}` });
  }
}

function noGrader(): never {
  throw new Error("this assertion did not say that it calls a grader");
}
