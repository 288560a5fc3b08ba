import { isObject } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { type Offered, totalUsage } from "../../base/model/sample.ts";
import { clip } from "../../base/model/text.ts";
import { anthropicMessages } from "../providers/anthropic.ts";
import { errorIn } from "../providers/failures.ts";
import type { AnyJson } from "../providers/model_api.ts";
import { usageWithCost } from "../providers/reply.ts";
import { apiOf, bodyOf, hidesCall } from "./exchange.ts";
import { withoutFrameworkWording } from "./framework_prompts.ts";
import { mergeOffered } from "./merge_recordings.ts";
import { StepLog } from "./step_log.ts";
import type { Exchange, Recording, Sdk } from "./types.ts";

const STILL_RUNNING = "the agent did not wait for a response that it started in the background";

/** What an agent did, going by its model calls. Absent when it made none. */
export function readExchanges(exchanges: Exchange[], providers: Map<Sdk, Provider>): Recording | undefined {
  const log = new StepLog();
  const offers: Offered[] = [];
  const [running, finished] = [new Set<string>(), new Set<string>()];
  let last: Recording | undefined;

  for (const exchange of exchanges) {
    const api = apiOf(exchange.request);
    if (!api) continue;
    const request: AnyJson = exchange.request.body ?? {};
    const isPoll = exchange.request.method === "GET";
    if (!isPoll) {
      const prompt = withoutFrameworkWording(api.readRequest(request));
      log.addPrompt(prompt);
      offers.push({
        system_prompts: prompt.system.length > 0 ? [prompt.system.join("\n\n")] : [],
        tools: prompt.tools,
      });
    }

    const body = bodyOf(exchange) as AnyJson;
    if (exchange.status >= 300 || !isObject(body as unknown) || (isPoll && finished.has(body.id))) continue;
    if (body.status === "queued" || body.status === "in_progress") {
      running.add(body.id);
      last ??= {};
      continue;
    }
    running.delete(body.id);
    finished.add(body.id);
    if (errorIn(body)) continue;

    const provider = providers.get(api === anthropicMessages ? "anthropic" : "openai") ?? [...providers.values()][0];
    const completion = api.read(body);
    const { text, finish_reason, refusal, model = request.model } = completion;
    const usage = usageWithCost(completion, provider);
    log.addReply({ type: "model", provider: provider.type, model, output: text || refusal, usage }, completion);
    offers.push({ tools: completion.listed_tools });
    last = { provider: provider.type, model, finish_reason, refusal };
  }
  if (!last) return undefined;

  const unknown = log.unknown();
  const unread = exchanges.find(hidesCall)?.request.path;
  const gap = running.size > 0
    ? STILL_RUNNING
    : unread && `a reply from ${clip(unread, 60)} tells of tools, and is not read`;
  if (gap) unknown.calls = unknown.usage = gap;
  return {
    ...last,
    trace: log.steps,
    usage: unknown.usage ? undefined : totalUsage(log.steps.filter(({ type }) => type === "model")),
    unknown: Object.keys(unknown).length > 0 ? unknown : undefined,
    offered: mergeOffered(offers),
  };
}
