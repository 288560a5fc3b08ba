import { gradeReply } from "../assertions/grade.ts";
import { compileTransform, type Transform } from "../assertions/transform.ts";
import type { GradingContext } from "../assertions/types.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import type { RawReply, Reply, Sample } from "../base/model/sample.ts";
import type { Case, Suite, Target } from "../suite/types.ts";
import { asOutput } from "../traces/read_reply.ts";
import type { Environment } from "./environment.ts";
import { compileContract } from "./tool_contract.ts";
import type { Executor, Job, PrepareOptions, Runner } from "./types.ts";

/** The way of one sample: answer, tool contract, transform, grade, and only then the removal of secrets. */
export async function openSampler(
  suite: Suite,
  environment: Environment,
  target: Target,
  runner: Runner,
  cases: Case[],
  options: PrepareOptions,
): Promise<Executor> {
  const { scrubber } = environment;
  const contract = await compileContract(target);
  const transform = target.transform === undefined ? undefined : transformOf(target, suite.dir);
  const cache = options.cache === undefined
    ? undefined
    : (await import("./cache.ts")).openCache(options.cache, scrubber);
  const judged = cases.some(({ assertions }) => assertions.some(({ grader_calls }) => grader_calls > 0));
  const graders = judged && !options.dry
    ? await (await import("./graders.ts")).openGraders(suite, environment, target, cases, cache)
    : undefined;

  function answer({ case: testCase, repeat, confirming }: Job, signal: AbortSignal): RawReply | Promise<RawReply> {
    if (testCase.output !== undefined) return asOutput(testCase.output);
    if (!cache || !runner.request || confirming) return runner.answer(testCase, repeat, signal);
    return cache.through([runner.request(testCase), repeat], () => runner.answer(testCase, repeat, signal));
  }

  return async (job, signal) => {
    const { case: testCase, repeat, confirming } = job;
    const { id: case_id, input, variables, metadata } = testCase;
    const sample: Sample = { case_id, repeat, confirming };
    try {
      const { prompt, ...raw } = await answer(job, signal);
      let reply = raw as Reply;
      if (raw.trace) {
        const { trace, violations } = contract(raw.trace);
        reply.trace = trace;
        if (violations) reply.violations = [...raw.violations ?? [], ...violations];
      }
      const grader = graders?.(job, signal);
      const ask = grader?.ask ?? noGrader;
      const context: GradingContext = {
        case_id,
        input,
        variables,
        metadata,
        prompt,
        tools: target.tools,
        dir: suite.dir,
        ask,
      };
      if (transform && raw.reused !== "replay") reply = await transform(reply, context);
      Object.assign(sample, reply);
      // A record's own outcome is for an assertion to read. Only the grade passes a sample.
      sample.passed = undefined;
      Object.assign(sample, await gradeReply(testCase, reply, context));
      if (sample.error === undefined) grader?.keep();
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof InputError) {
        throw new InputError(
          error.diagnostics.map((problem) => ({ ...problem, message: scrubber.message(problem.message) })),
        );
      }
      sample.error = messageOf(error);
    }
    return scrubber.sample(sample);
  };
}

function transformOf({ label, transform }: Target, dir: string): Transform {
  try {
    return compileTransform(transform!, dir);
  } catch (error) {
    throw new InputError({ message: `Cannot compile the transform of target "${label}": ${messageOf(error)}` });
  }
}

function noGrader(): never {
  throw new Error("this assertion did not say that it calls a grader");
}
