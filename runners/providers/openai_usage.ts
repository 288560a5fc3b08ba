import { amount, readUsage } from "../../traces/read_reply.ts";
import { usageOf } from "../../traces/usage.ts";
import type { AnyJson, Completion } from "./model_api.ts";

/** The usage of Chat Completions or Responses, from any of the services that speak them. */
export function readOpenaiUsage(reported: AnyJson): Pick<Completion, "usage" | "cached_tokens"> {
  const usage = readUsage(reported);
  if (!usage) return {};
  const cached_tokens = amount((reported.prompt_tokens_details ?? reported.input_tokens_details)?.cached_tokens);
  const reasoning = amount((reported.completion_tokens_details ?? reported.output_tokens_details)?.reasoning_tokens);

  // Some services count reasoning, or cached input, beside the two figures and not in them.
  const { input_tokens: input, output_tokens: output } = usage;
  const isApart = output !== undefined && reasoning !== undefined && reasoning > output;
  const counted = isApart ? output + reasoning : output;
  Object.assign(usage, usageOf({ input, output: counted, total: reported.total_tokens, cached: cached_tokens }));

  // Perplexity itemises its cost.
  const total_cost = amount(reported.cost?.total_cost);
  if (total_cost !== undefined) usage.cost_usd = total_cost;

  // With the user's own key, OpenRouter's cost is only its fee.
  if (reported.is_byok) {
    const upstream = amount(reported.cost_details?.upstream_inference_cost);
    if (upstream === undefined) delete usage.cost_usd;
    else usage.cost_usd = (usage.cost_usd ?? 0) + upstream;
  }
  return { usage, cached_tokens };
}
