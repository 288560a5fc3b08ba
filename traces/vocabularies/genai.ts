import type { Json, JsonObject } from "../../base/model/json.ts";
import type { Usage } from "../../base/model/sample.ts";
import { messagesIn, replyIn } from "../messages.ts";
import { offeredOf } from "../offered.ts";
import type { Facts, Span } from "../types.ts";
import { sumOf, usageOf } from "../usage.ts";
import { decoded, nameOf } from "../values.ts";

const KINDS = new Map<unknown, Facts["kind"]>([
  ["chat", "model"],
  ["generate_content", "model"],
  ["text_completion", "model"],
  ["embeddings", "embedding"],
  ["execute_tool", "tool"],
  ["invoke_agent", "agent"],
]);

/** OpenTelemetry's GenAI conventions. Other vocabularies borrow their names, so no one attribute is required. */
export function genAi({ name, attributes: a, events }: Span): Facts | undefined {
  const details = events.find((event) => event.name === "gen_ai.client.inference.operation.details")?.fields ?? {};
  const sent = a["gen_ai.input.messages"] ?? details["gen_ai.input.messages"];
  const instructions = a["gen_ai.system_instructions"] ?? details["gen_ai.system_instructions"];
  const tools = a["gen_ai.tool.definitions"] ?? details["gen_ai.tool.definitions"];
  const [, operation, subject] = /^(execute_tool) (.+)/.exec(name) ?? [];
  const reply = replyIn(a["gen_ai.output.messages"] ?? details["gen_ai.output.messages"]);
  return {
    kind: KINDS.get(a["gen_ai.operation.name"] ?? operation),
    agent: nameOf(a["gen_ai.agent.name"]),
    provider: nameOf(a["gen_ai.provider.name"] ?? a["gen_ai.system"]),
    model: nameOf(a["gen_ai.response.model"]) ?? nameOf(a["gen_ai.request.model"]),
    usage: usageIn(a),
    prompt: sent ? () => messagesIn(sent, "user") : undefined,
    reply,
    finish: finishOf(a),
    offered: instructions || tools ? () => offeredOf(instructions, tools) : undefined,
    tool: nameOf(a["gen_ai.tool.name"]) ?? subject,
    call_id: nameOf(a["gen_ai.tool.call.id"]),
    // The second spelling is Pydantic AI's.
    args: a["gen_ai.tool.call.arguments"] ?? a.tool_arguments,
    result: resultIn(a),
  };
}

/** Pydantic AI records the words of a failure, which it sends to the model under `error`. */
function resultIn(a: JsonObject): Json | undefined {
  const result = a["gen_ai.tool.call.result"] ?? a.tool_response ?? a["anthropic.tool_result.content"];
  return result !== undefined && a["pydantic_ai.tool.retry.cause"] ? { error: decoded(result)! } : result;
}

function usageIn(a: JsonObject): Usage | undefined {
  const input = a["gen_ai.usage.input_tokens"] ?? a["gen_ai.usage.prompt_tokens"];
  const output = a["gen_ai.usage.output_tokens"] ?? a["gen_ai.usage.completion_tokens"];
  const cost = a["gen_ai.usage.cost"] ?? a["operation.cost"];
  if ((input ?? output ?? cost) === undefined) return undefined;
  const cached = sumOf(
    a["gen_ai.usage.cache_read.input_tokens"] ?? a["gen_ai.usage.cache_read_input_tokens"],
    a["gen_ai.usage.cache_creation.input_tokens"] ?? a["gen_ai.usage.cache_creation_input_tokens"],
  );
  return usageOf({ input, output, cached, cost, total: a["gen_ai.usage.total_tokens"] ?? a["llm.usage.total_tokens"] });
}

function finishOf(a: JsonObject): string | undefined {
  const written = a["gen_ai.response.finish_reasons"] ?? a["gen_ai.response.finish_reason"];
  if (written === undefined) return undefined;
  const reasons = [decoded(written)].flat().flatMap((reason) => nameOf(reason) ?? []);
  const finish = reasons.find((reason) => /tool|function/i.test(reason)) ?? reasons[0];
  // Google's API says "stop" even when the model calls tools, and its framework says so of any model.
  const source = [
    a["gen_ai.operation.name"],
    a["gen_ai.provider.name"] ?? a["gen_ai.system"],
    a["gen_ai.request.model"],
  ];
  const isGoogle = source.some((word) => /generate_content|gemini|vertex|gcp/i.test(nameOf(word) ?? ""));
  return isGoogle && finish?.toLowerCase() === "stop" ? undefined : finish;
}
