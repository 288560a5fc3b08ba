import { InputError, messageOf } from "../base/model/errors.ts";
import { type Check, type Reply, sumUsage, type Usage } from "../base/model/sample.ts";
import { compileTransform, type Transform, whenReady } from "./transform.ts";
import type { Assertion, Grade, Grading, GradingContext, Judgement } from "./types.ts";

/** Weighted means like 0.1 + 0.7 fall a hair short of the threshold that they equal. */
const ROUNDING = 1e-9;

const transforms = new Map<string, Transform>();

/**
 * Grades one reply, at once unless an assertion has to wait. What cannot be told becomes the grade's `error`. Only an
 * `InputError` or an abort from `context.ask` is thrown on, since it ends the run.
 */
export function gradeReply(grading: Grading, reply: Reply, context: GradingContext): Grade | Promise<Grade> {
  if (!grading.assertions.some(({ grader_calls }) => grader_calls > 0)) return transformed(grading, reply, context);
  const usages: (Usage | undefined)[] = [];
  const ask: GradingContext["ask"] = async (messages, provider) => {
    const answer = await context.ask(messages, provider);
    usages.push(answer.usage);
    return answer;
  };
  return whenReady(
    transformed(grading, reply, { ...context, ask }),
    (grade) => ({ ...grade, grader_usage: sumUsage(usages) }),
  );
}

function transformed(grading: Grading, reply: Reply, context: GradingContext): Grade | Promise<Grade> {
  const { transform } = grading;
  if (transform === undefined) return judgeAll(grading, reply, context);
  const { dir = "." } = context;
  const seen = attempt(() => {
    const rewrite = transforms.getOrInsertComputed(`${dir}\0${transform}`, () => compileTransform(transform, dir));
    return rewrite(reply, context);
  });
  return whenReady(
    seen,
    (seen) =>
      seen instanceof Error ? { error: `Cannot grade: ${seen.message}`, checks: [] } : judgeAll(grading, seen, context),
  );
}

/** Runs every assertion of a case or a set, and weighs the results. */
export function judgeAll(group: Grading, reply: Reply, context: GradingContext): Grade | Promise<Grade> {
  const results = group.assertions.map((assertion) => attempt(() => assertion.grade(reply, context)));
  if (results.some((result) => result instanceof Promise)) return Promise.all(results).then((all) => weigh(group, all));
  return weigh(group, results as (Judgement | Error)[]);
}

function attempt<T>(action: () => T | Promise<T>): T | Error | Promise<T | Error> {
  try {
    const result = action();
    return result instanceof Promise ? result.catch(asValue) : result;
  } catch (error) {
    return asValue(error);
  }
}

function asValue(error: unknown): Error {
  if (error instanceof InputError || (error instanceof DOMException && error.name === "AbortError")) throw error;
  return new Error(messageOf(error));
}

function weigh({ assertions, threshold }: Grading, results: (Judgement | Error)[]): Grade {
  const checks: Check[] = [];
  let error: string | undefined;
  let [earned, possible, allHold, criticalHold] = [0, 0, true, true];
  for (let i = 0; i < results.length; i++) {
    const result = results[i];
    const { id, label, spec }: Assertion = assertions[i];
    if (result instanceof Error) {
      error ??= `Cannot check ${label}: ${result.message}`;
      continue;
    }
    checks.push({ id, ...result });
    const weight = (spec.weight ?? 1) as number;
    possible += weight;
    earned += weight * (result.score ?? Number(result.passed));
    allHold &&= result.passed;
    criticalHold &&= result.passed || !isCritical(spec);
  }
  if (error !== undefined) return { error, checks };
  const score = possible > 0 ? earned / possible : Number(assertions.length === 0);
  const passed = threshold === undefined ? allHold : criticalHold && score >= threshold - ROUNDING;
  return { passed, checks, score };
}

function isCritical(spec: Assertion["spec"]): boolean {
  return spec.critical === true || ((spec.assert ?? []) as Assertion["spec"][]).some(isCritical);
}
