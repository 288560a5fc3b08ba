import type { Json, JsonObject } from "../base/model/json.ts";
import type { Usage } from "../base/model/sample.ts";
import { amountOf, objectOf } from "./values.ts";

/** The figures of one model call, as its source wrote them. */
interface Figures {
  input?: Json;
  output?: Json;
  total?: Json;
  /** Tokens read from or written to a cache, which some sources count in `input` and others beside it. */
  cached?: number;
  cost?: Json;
}

/**
 * Usage whose input includes cached tokens, and whose output includes reasoning. Zero can mean unknown: no model call
 * uses no tokens at all, and a tool that knows no price writes a cost of 0.
 */
export function usageOf(figures: Figures): Usage | undefined {
  const { cached = 0 } = figures;
  let input = amountOf(figures.input);
  let output = amountOf(figures.output);
  const cost = amountOf(figures.cost);
  if (!input && !output) return cost ? { cost_usd: cost } : undefined;
  if (input !== undefined && output !== undefined) {
    const uncounted = Math.max(0, (amountOf(figures.total) ?? 0) - input - output);
    const cachedApart = cached > input || cached <= uncounted ? cached : 0;
    input += cachedApart;
    output += Math.max(0, uncounted - cachedApart);
  }
  const usage: Usage = {};
  if (input !== undefined) usage.input_tokens = input;
  if (output !== undefined) usage.output_tokens = output;
  if (cost) usage.cost_usd = cost;
  return usage;
}

/** Adds up the values that are amounts. Gives nothing if none is. */
export function sumOf(...values: (Json | undefined)[]): number | undefined {
  let sum: number | undefined;
  for (const value of values) {
    const amount = amountOf(value);
    if (amount !== undefined) sum = (sum ?? 0) + amount;
  }
  return sum;
}

/** The usage of a response. Anthropic reports cached tokens on top of the input; the others, as part of it. */
export function usageOfResponse(response: JsonObject): Usage | undefined {
  const written = response.usage ?? response.usage_metadata ?? response.usageMetadata;
  if (written === undefined && response.cost === undefined) return undefined;
  const usage = objectOf(written);
  const onTop = sumOf(usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens);
  const gemini = {
    input: sumOf(
      usage.prompt_token_count ?? usage.promptTokenCount,
      usage.tool_use_prompt_token_count ?? usage.toolUsePromptTokenCount,
    ),
    output: sumOf(
      usage.candidates_token_count ?? usage.candidatesTokenCount,
      usage.thoughts_token_count ?? usage.thoughtsTokenCount,
    ),
  };
  return usageOf({
    input: usage.prompt_tokens ?? usage.request_tokens ?? onTop ?? gemini.input,
    output: usage.completion_tokens ?? usage.output_tokens ?? usage.response_tokens ?? gemini.output,
    total: usage.total_tokens,
    cost: usage.cost ?? response.cost,
  });
}
