import { InputError, messageOf } from "../base/model/errors.ts";
import { FailedAnswer, type RawReply } from "../base/model/sample.ts";
import type { Case, Target } from "../suite/types.ts";
import { asOutput } from "../traces/read_reply.ts";
import type { Cache } from "./cache.ts";
import { withoutEchoes } from "./conversation/echoes.ts";
import type { Simulator } from "./conversation/simulator.ts";
import type { Environment } from "./environment.ts";
import { firstTurn, knownTurns } from "./turn.ts";
import type { Job, PrepareOptions, Runner } from "./types.ts";

/** What a target gave, before it is graded. After an `error`, `reply` has what was recorded until then. */
export interface Answer {
  reply: Partial<RawReply>;
  error?: string;
}

type Opener<T> = (target: T, environment: Environment, options: PrepareOptions) => Runner | Promise<Runner>;

const KINDS: { [Kind in Target["kind"]]: () => Promise<Opener<Target & { kind: Kind }>> } = {
  prompt: async () => (await import("./targets/prompt.ts")).openPromptTarget,
  agent: async () => (await import("./targets/agent.ts")).openAgentTarget,
  http: async () => (await import("./targets/http.ts")).openHttpTarget,
  function: () => Promise.resolve(openFunction),
  trace: async () => (await import("./targets/trace.ts")).openTraceTarget,
};

async function openFunction(
  target: Target & { kind: "function" },
  environment: Environment,
  options: PrepareOptions,
): Promise<Runner> {
  if ("call" in target) return (await import("./targets/function.ts")).openFunctionTarget(target, environment);
  return await (await import("./targets/function_file.ts")).openFileFunctionTarget(target, environment, options);
}

/** Opens a target of any kind. */
export async function openRunner(target: Target, environment: Environment, options: PrepareOptions): Promise<Runner> {
  const runner = await openKind(target, environment, options);
  const script = "prompt" in target && target.prompt?.script;
  if (!script || options.dry) return runner;
  return await (await import("./targets/scripted_prompt.ts")).withScriptedPrompt(runner, script, environment);
}

/** Under `replay`, a target that cannot be run on stored model calls gives stored answers. */
async function openKind(target: Target, environment: Environment, options: PrepareOptions): Promise<Runner> {
  const open = await KINDS[target.kind]() as Opener<Target>;
  if (!options.replay) return withoutEchoes(await open(target, environment, options));
  const { storedAnswers, storedSamples } = await import("./replay.ts");
  const stored = storedSamples(options.replay);
  if (capturesModelCalls(target)) return { ...await open(target, environment, options), stored };
  const { recorded, missing, close } = await open(target, environment, { dry: true });
  return { recorded, missing, close, stored, ...await storedAnswers(options.replay, target) };
}

/** Like `openRunner`, for a model that a change replaces. It may be gone, which ends its samples and not the check. */
export async function openReplacedRunner(
  target: Target,
  environment: Environment,
  options: PrepareOptions,
): Promise<Runner> {
  let failure: InputError | undefined;
  const remember = (error: unknown): void => {
    if (!(error instanceof InputError)) throw error;
    failure = error;
  };
  const runner = await openRunner(target, environment, options).catch(remember) ??
    await openRunner(target, environment, { dry: true });
  return {
    ...runner,
    request: failure ? undefined : runner.request,
    async answer(turn, repeat, signal) {
      try {
        if (!failure) return await runner.answer(turn, repeat, signal);
      } catch (error) {
        remember(error);
      }
      throw new Error(failure!.message);
    },
  };
}

/** Whether a proxy records the target's model calls, so that a replay can run the agent again on their answers. */
export function capturesModelCalls(target: Target): boolean {
  return "capture" in target && [target.capture ?? []].flat().some((kind) => kind !== "otel");
}

/** Whether the answer is one that a run stored, and so has been through the target's transform. A captured agent runs again. */
export function isStoredAnswer({ reused, exchanges }: Partial<RawReply>): boolean {
  return reused === "replay" && exchanges === undefined;
}

/** What an answer is got with. */
export interface Means {
  signal: AbortSignal;
  cache?: Cache;
  /** Plays the case's user, if it has one. */
  simulator?: Simulator;
  /** All that decides the later turns of a conversation, which its first request does not show. */
  laterTurns(): unknown;
}

/** Throws only when `signal` aborts, or with an `InputError` when the whole run must stop. */
export async function answerOf(runner: Runner, job: Job, means: Means): Promise<Answer> {
  const { case: testCase, repeat, confirming } = job;
  const { signal, cache } = means;
  if (testCase.output !== undefined) return { reply: asOutput(testCase.output) };
  const fresh = () => freshAnswer(runner, job, means);
  try {
    const request = cache && !confirming ? await requestOf(runner, testCase, means) : undefined;
    return { reply: await (request ? cache!.through([request, repeat], fresh) : fresh()) };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof InputError) throw error;
    return { reply: error instanceof FailedAnswer ? error.recorded : {}, error: messageOf(error) };
  }
}

async function freshAnswer(runner: Runner, job: Job, { simulator, signal }: Means): Promise<RawReply> {
  const stored = runner.stored?.(job.case, job.repeat);
  const turn = { ...firstTurn(job.case, stored?.conversation_id ?? crypto.randomUUID()), stored };
  try {
    const reply = turn.conversation
      ? await (await import("./conversation/converse.ts")).converse(turn, job, { runner, simulator }, signal)
      : await runner.answer(turn, job.repeat, signal);
    const isCaptured = (reply.turns?.[0] ?? reply).exchanges !== undefined;
    return isCaptured ? { ...reply, conversation_id: turn.conversation_id } : reply;
  } finally {
    await turn.scope.close();
  }
}

/** A conversation is kept whole or not at all: a service that missed its first turn could not answer the second. */
async function requestOf(runner: Runner, testCase: Case, { simulator, laterTurns }: Means): Promise<unknown> {
  const request = await runner.request?.(firstTurn(knownTurns(testCase)[0]));
  if (!request || !testCase.conversation) return request;
  return [request, laterTurns(), testCase.conversation.user && simulator!.request(testCase)];
}
