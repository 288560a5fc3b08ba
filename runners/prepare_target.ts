import { InputError } from "../base/model/errors.ts";
import type { Suite, Target } from "../suite/types.ts";
import { describeTarget } from "./describe_target.ts";
import { type Environment, openEnvironment } from "./environment.ts";
import { openSampler } from "./sampler.ts";
import { casesFor, recordedCases, requireVariables } from "./select_cases.ts";
import type { PreparedTarget, PrepareOptions, Runner } from "./types.ts";

type Opener<T> = (target: T, environment: Environment, options: PrepareOptions) => Runner | Promise<Runner>;

const KINDS: { [T in Target as T["kind"]]: () => Promise<Opener<T>> } = {
  prompt: async () => (await import("./targets/prompt.ts")).openPromptTarget,
  agent: async () => (await import("./targets/agent.ts")).openAgentTarget,
  http: async () => (await import("./targets/http.ts")).openHttpTarget,
  function: async () => (await import("./targets/function.ts")).openFunctionTarget,
  trace: async () => (await import("./targets/trace.ts")).openTraceTarget,
};

/**
 * Gets a target ready to be sampled. A missing key or variable is an `InputError` here, before anything is paid for.
 * Close the result when the run is over.
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite } from "@driftgate/driftgate";
 * const suite = await defineSuite({ targets: { candidate: () => "Hello" }, cases: [{ input: "Hi" }] });
 * const target = await prepareTarget(suite, suite.targets[0]);
 * const sample = await target.sample({ target, case: target.cases[0], repeat: 0 }, AbortSignal.timeout(60_000));
 * await target.close();
 * assert.equal(sample.output, "Hello");
 * ```
 */
export async function prepareTarget(
  suite: Suite,
  target: Target,
  options: PrepareOptions = {},
): Promise<PreparedTarget> {
  const { replay } = options;
  const regraded = capturesModelCalls(target) ? undefined : replay;
  const open = await KINDS[target.kind]() as Opener<Target>;
  const environment = openEnvironment(suite, options.shared);
  const own = await open(target, environment, regraded ? { dry: true } : options);
  const cases = own.recorded ? recordedCases(suite, target, own.recorded) : casesFor(suite, target);
  if (cases.length === 0) {
    throw new InputError({
      message: `Cannot run target "${target.label}": it has no cases, so nothing would be checked`,
      help: "add cases that it runs",
    });
  }
  if (own.missing) requireVariables(cases, target, own.missing);

  const stored = replay && await import("./replay.ts");
  const runner = regraded ? await stored!.storedAnswers(regraded, target) : own;
  const held = replay
    ? stored!.sampleCounts(replay)
    : own.recorded && new Map(own.recorded.cases.map(({ id, samples }) => [id, samples]));
  const sample = await openSampler(suite, environment, target, runner, cases, options);
  const info = describeTarget(target, environment);
  return {
    target,
    scrubber: environment.scrubber,
    // Stored answers came from the target as it was then, whatever its prompt says today.
    info: regraded ? { ...regraded.header.target, label: info.label, tools: info.tools } : info,
    cases,
    samplesOf: (testCase, repeats) => held ? held.get(testCase.id) ?? 1 : target.kind === "trace" ? 1 : repeats,
    live: target.kind !== "trace" && !replay,
    sample,
    close: async () => await own.close?.(),
  };
}

/** Whether a proxy records the target's model calls, so that a replay can run the agent again on their answers. */
export function capturesModelCalls(target: Target): boolean {
  return target.kind === "agent" && target.capture !== undefined && target.capture !== "otel";
}
