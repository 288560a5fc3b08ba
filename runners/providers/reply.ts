import { isUnfinished, ranOutOfTokens } from "../../base/model/finish_reason.ts";
import type { Json } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { RawReply, Usage } from "../../base/model/sample.ts";
import { clip } from "../../base/model/text.ts";
import { unknownInSteps } from "../../traces/printed_steps.ts";
import { asOutput } from "../../traces/read_reply.ts";
import { turnOf } from "./history.ts";
import type { Completion, Question } from "./model_api.ts";
import { outputWithCalls } from "./promptfoo_output.ts";

/** Throws unless the completion can be graded. `service` completes "Cannot call …". */
export function requireAnswer(completion: Completion, service: string, received: string): void {
  const { text, calls, refusal, finish_reason = "" } = completion;
  const noAnswer = (reason: string): Error => new Error(`Cannot call ${service}: its response ${reason}`);
  if (isUnfinished(finish_reason)) throw noAnswer(`is unfinished: it ended as "${finish_reason}"`);
  if (calls.length > 0 || refusal || finish_reason === "content_filter") return;
  const hasText = ranOutOfTokens(finish_reason) ? Boolean(text?.trim()) : text !== undefined;
  if (hasText) return;
  const cause = finish_reason ? `it ended as "${finish_reason}"` : clip(received, 200);
  throw noAnswer(`has neither text nor tool calls: ${cause}`);
}

/** What any provider's completion means for a sample. */
export function replyOf(completion: Completion, question: Question, provider: Provider): RawReply {
  const { calls, finish_reason, model = provider.model } = completion;
  const refusal = completion.refusal ?? (finish_reason === "content_filter" ? completion.text || "refused" : undefined);
  const text = completion.text || refusal || "";
  const trace = calls.length === 0 && !question.tools?.length ? undefined : [
    { type: "model", provider: provider.type, model, output: text || undefined },
    ...calls.map(({ name, input }) => ({ type: "tool", name, input, turn: calls.length > 1 ? 1 : undefined })),
  ];
  const givesCalls = question.calls_as_output && calls.length > 0;
  return {
    ...asOutput(givesCalls ? outputWithCalls(completion, provider) : text),
    trace,
    unknown: trace && unknownInSteps(trace as Json[]),
    usage: usageWithCost(completion, provider),
    provider: provider.type,
    model,
    finish_reason,
    refusal,
    message: turnOf(completion, question),
  };
}

/** The cost that the service reported stands. Otherwise it comes from the price, when both token counts are known. */
export function usageWithCost({ usage, cached_tokens = 0 }: Completion, { price }: Provider): Usage | undefined {
  const { input_tokens, output_tokens, cost_usd } = usage ?? {};
  if (!price || cost_usd !== undefined || input_tokens === undefined || output_tokens === undefined) return usage;
  const cached = Math.min(cached_tokens, input_tokens);
  const input = (input_tokens - cached) * price.input + cached * (price.cached_input ?? price.input);
  return { ...usage, cost_usd: (input + output_tokens * price.output) / 1e6 };
}
