import { createParser } from "eventsource-parser";
import { isObject, type Json, tryJson } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { type RawReply, type Step, totalUsage } from "../../base/model/sample.ts";
import { anthropicMessages } from "../providers/anthropic.ts";
import { errorIn } from "../providers/failures.ts";
import type { AnyJson, ModelApi } from "../providers/model_api.ts";
import { openaiChat } from "../providers/openai_chat.ts";
import { openaiResponses } from "../providers/openai_responses.ts";
import { usageWithCost } from "../providers/remote.ts";
import type { ApiRequest, Exchange } from "./types.ts";

/** The API that a call speaks. Absent for one that asks no model for a reply, such as an embedding. */
export function apiOf({ method, path }: ApiRequest): ModelApi | undefined {
  if (method !== "POST") return undefined;
  return [openaiChat, openaiResponses, anthropicMessages].find((api) => path.split("?")[0] === api.path);
}

/** The JSON of a response, or what its stream adds up to. Absent when it is cut short. */
export function bodyOf({ request, type, text }: Exchange): AnyJson {
  if (!type.includes("event-stream")) return tryJson(text);
  const events: (Json | undefined)[] = [];
  createParser({ onEvent: ({ data }) => events.push(tryJson(data)) }).feed(`${text}\n\n`);
  return apiOf(request)?.assemble(events.filter(isObject));
}

/** The steps of a conversation: each model call, then the tools that it asked for, with the results sent back later. */
export function readExchanges(exchanges: Exchange[], provider: Provider): Partial<RawReply> | undefined {
  const trace: Step[] = [];
  const unanswered = new Map<string, Step[]>();
  let last: Partial<RawReply> | undefined;
  for (const exchange of exchanges) {
    const api = apiOf(exchange.request);
    if (!api) continue;
    const request: AnyJson = exchange.request.body ?? {};
    // Ids can repeat or be empty, and each request repeats the older results: the newest of an id are the answers.
    for (const [id, results] of Map.groupBy(api.results(request), (result) => result.id ?? "")) {
      const steps = unanswered.get(id) ?? [];
      results.slice(-steps.length).forEach(({ output }, i) => steps[i] && (steps[i].output = output));
      unanswered.delete(id);
    }

    const body = bodyOf(exchange);
    if (exchange.status >= 300 || !isObject(body) || errorIn(body)) continue;
    const completion = api.read(body);
    const { text, calls, finish_reason, refusal, model = request.model } = completion;
    trace.push({
      type: "model",
      provider: provider.type,
      model,
      output: text || refusal,
      usage: usageWithCost(completion, provider),
    });
    for (const [id] of Map.groupBy(calls, (call) => call.id ?? "")) unanswered.set(id, []);
    for (const { id, name, input } of calls) {
      const step: Step = { type: "tool", name, input };
      trace.push(step);
      unanswered.get(id ?? "")!.push(step);
    }
    last = { provider: provider.type, model, finish_reason, refusal };
  }
  return last && { ...last, trace, usage: totalUsage(trace.filter(({ type }) => type === "model")) };
}
