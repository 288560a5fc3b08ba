import { InputError, messageOf } from "../base/model/errors.ts";
import { type Check, type Reply, sumUsage, type Usage } from "../base/model/sample.ts";
import { reaches } from "./kind.ts";
import { sharedTransform } from "./transform.ts";
import type { Assertion, Grade, Grading, GradingContext, Judgement } from "./types.ts";

/** What an assertion found, or why it could not tell. */
type Result = Judgement | Error;

/**
 * Grades one reply. What cannot be told becomes the grade's `error`. Only an `InputError` or an abort from
 * `context.ask` is thrown on, since it ends the run.
 * ```ts
 * import assert from "node:assert/strict";
 * import { compileAssertion } from "@driftgate/driftgate";
 * const assertions = [await compileAssertion({ type: "contains", value: "refund" })];
 * const context = { case_id: "late", variables: {}, metadata: {}, ask: () => Promise.reject(new Error("no grader")) };
 * assert.equal((await gradeReply({ assertions }, { output: "Your refund is on its way." }, context)).passed, true);
 * ```
 */
export async function gradeReply(grading: Grading, reply: Reply, context: GradingContext): Promise<Grade> {
  const { transform } = grading;
  const untransformed = reply;
  if (transform !== undefined) {
    try {
      reply = await sharedTransform(transform, context.dir)(reply, context);
    } catch (error) {
      return { error: `Cannot grade: ${unlessFatal(error).message}`, checks: [] };
    }
  }
  const usages: (Usage | undefined)[] = [];
  const ask: GradingContext["ask"] = async (...question) => {
    const answer = await context.ask(...question);
    usages.push(answer.usage);
    return answer;
  };
  const grade = await gradeAll(grading, reply, { ...context, untransformed, ask });
  return usages.length === 0 ? grade : { ...grade, grader_usage: sumUsage(usages) };
}

/** Runs every assertion of a case or a set, and weighs the results. */
export async function gradeAll(group: Grading, reply: Reply, context: GradingContext): Promise<Grade> {
  const begun = group.assertions.map((assertion) => begin(assertion, reply, context));
  // Most assertions wait for nothing, and a promise costs more than their work.
  const results = begun.some((result) => result instanceof Promise) ? await Promise.all(begun) : begun as Result[];
  const checks: Check[] = [];
  let error: string | undefined;
  for (const [index, result] of results.entries()) {
    const { id, label } = group.assertions[index];
    if (result instanceof Error) error ??= `Cannot check ${label}: ${result.message}`;
    else checks.push({ id, ...result });
  }
  return error === undefined ? weigh(group, checks) : { error, checks };
}

function begin(assertion: Assertion, reply: Reply, context: GradingContext): Result | Promise<Result> {
  try {
    const judgement = assertion.grade(reply, context);
    return judgement instanceof Promise ? judgement.catch(unlessFatal) : judgement;
  } catch (error) {
    // Thrown from here, it would leave nobody waiting for the assertions that have begun.
    return Promise.reject(error).catch(unlessFatal);
  }
}

/** Gives an error back as a value, unless it must end the run. */
function unlessFatal(error: unknown): Error {
  if (error instanceof InputError || (error instanceof DOMException && error.name === "AbortError")) throw error;
  return new Error(messageOf(error));
}

/** `checks` has one entry for each assertion, in the same order. */
function weigh({ assertions, threshold }: Grading, checks: Check[]): Grade {
  let earned = 0;
  let possible = 0;
  for (const [index, check] of checks.entries()) {
    const { spec, grader_calls } = assertions[index];
    const weight = (spec.weight ?? 1) as number;
    // A poor mark out of 10 would outweigh every failure beside it.
    const hasOwnScale = grader_calls > 0 && spec.assert === undefined && Number(spec.threshold) > 1;
    possible += weight;
    earned += weight * (hasOwnScale ? Number(check.passed) : check.score ?? Number(check.passed));
  }
  const score = possible > 0 ? earned / possible : Number(assertions.length === 0);
  if (threshold === undefined) return { passed: checks.every((check) => check.passed), checks, score };
  const criticalFailed = checks.some((check, index) => !check.passed && isCritical(assertions[index].spec));
  return { passed: !criticalFailed && reaches(score, threshold), checks, score };
}

function isCritical(spec: Assertion["spec"]): boolean {
  return spec.critical === true || ((spec.assert ?? []) as Assertion["spec"][]).some(isCritical);
}
