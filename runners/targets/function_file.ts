import { SETTLE_MS, type WorkerReply } from "../../base/host/workers/protocol.ts";
import { valueOf } from "../../base/host/workers/worker.ts";
import { messageOf } from "../../base/model/errors.ts";
import { asText, isObject, type Json } from "../../base/model/json.ts";
import type { RawReply } from "../../base/model/sample.ts";
import { clip } from "../../base/model/text.ts";
import { compilePrompt } from "../../suite/render_prompt.ts";
import type { FileFunctionTarget } from "../../suite/types.ts";
import { readReturned } from "../../traces/read_reply.ts";
import type { Environment } from "../environment.ts";
import type { Turn } from "../turn.ts";
import type { PrepareOptions, Runner } from "../types.ts";
import { agentRequest } from "./agent_request.ts";
import { openWarmFunction, type WarmWorker } from "./warm_function.ts";

const LEFT_RUNNING =
  `a thread, task, timer or connection of the function's was still open ${SETTLE_MS / 1000} s after ` +
  "it returned; end it in the function, or start it when the file loads";

const REPLY_FIELDS = ["error", "trace", "usage", "state"];

/** Calls a function of a Python or JavaScript file in long-lived workers. It may have acted, so it is never retried. */
export async function openFileFunctionTarget(
  target: FileFunctionTarget,
  environment: Environment,
  options: PrepareOptions,
): Promise<Runner> {
  const { adapter, timeout_ms } = target;
  const template = target.prompt && await compilePrompt(target.prompt);
  if (options.dry) return { missing: template?.missing, answer: () => Promise.reject(new Error("it was not started")) };

  const capture = target.capture &&
    await (await import("../capture/open_capture.ts")).openCapture(target, environment, options.replay);
  const warm = await openWarmFunction(target.code, environment, { ...target, capture }).catch(async (error) => {
    await capture?.close();
    throw error;
  });

  async function call(worker: WarmWorker, turn: Turn, signal: AbortSignal): Promise<RawReply> {
    const prompt = template?.text(turn);
    const env = turn.scope.variables;
    const { id, input, variables } = turn;
    const request = { ...agentRequest(target, turn), id, input, variables, mcp_url: env.DRIFTGATE_MCP_URL };
    const args = adapter ? adapter.args(turn, prompt) : [request];
    const watched = Boolean(capture || request.mcp_url);
    try {
      const answer = await worker.call({ args, env, watched }, timeout_ms, signal);
      worker.isSpent ||= Boolean(answer.unsettled);
      return { ...replyOf(answer), prompt };
    } catch (error) {
      throw new Error(`Cannot get an answer from the function: ${messageOf(error)}`);
    }
  }

  function replyOf(answer: WorkerReply): RawReply {
    const value = valueOf(answer) ?? null;
    return {
      ...readReturned(adapter ? adapter.reply(value) : unlessFailed(value)),
      latency_ms: Math.round(answer.ms! * 10) / 10,
    };
  }

  return {
    missing: template?.missing,
    async answer(turn, repeat, signal) {
      const worker = await warm.workerFor(turn.scope, signal);
      // A proxy waits its turn for each model call.
      if (!capture?.hasProxy) await environment.awaitTurn(signal);
      const run = (_env: unknown, signal: AbortSignal): Promise<RawReply> => call(worker, turn, signal);
      try {
        const reply = await (capture ? capture.record(turn, repeat, signal, run, worker.address) : run({}, signal));
        return worker.isSpent ? { ...reply, unknown: { calls: LEFT_RUNNING, ...reply.unknown } } : reply;
      } catch (error) {
        // Spans that the capture missed may still come.
        worker.isSpent ||= capture?.hasSpans === true;
        throw error;
      }
    },
    async close() {
      await warm.close();
      await capture?.close();
    },
  };
}

/** A mapping with no `output` is the answer itself, unless it is plainly a reply that lacks one. */
function unlessFailed(value: Json): Json {
  if (!isObject(value) || "output" in value) return value;
  const keys = Object.keys(value);
  const isReply = Array.isArray(value.trace) || (value.error && keys.every((key) => REPLY_FIELDS.includes(key)));
  if (!isReply) return value;
  const what = value.error ? `the error ${clip(asText(value.error), 500)}` : clip(keys.join(", "), 200);
  throw new Error(`it returned ${what}, and no "output"\nhelp: if that is its answer, return it under "output"`);
}
