import { asText, isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import { messagesIn, replyIn } from "../messages.ts";
import { offeredOf } from "../offered.ts";
import { pythonLiteral } from "../python_literal.ts";
import type { Facts, Message, Span } from "../types.ts";
import { sumOf, usageOf } from "../usage.ts";
import { decoded, nameOf, objectOf } from "../values.ts";
import { indexed } from "./indexed.ts";

const KINDS = new Map<unknown, Facts["kind"]>([
  ["LLM", "model"],
  ["EMBEDDING", "embedding"],
  ["TOOL", "tool"],
  ["AGENT", "agent"],
]);

const NO_ARGUMENTS = /"(args|arguments|input)": ?"?\{\}/g;

/** Arize's OpenInference, which Phoenix and its instrumentations write. */
export function openInference({ name, scope = "", attributes: a, error }: Span): Facts | undefined {
  const written = nameOf(a["openinference.span.kind"])?.toUpperCase();
  if (written === undefined) return undefined;
  const kind = KINDS.get(written);
  const [input, output] = [a["input.value"], a["output.value"]];
  if (kind === "tool") {
    const call_id = nameOf(a["tool.id"] ?? a["tool_call.id"]);
    const schema = objectOf(decoded(a["tool.parameters"]));
    const parameters = Object.keys(objectOf(schema.properties ?? schema));
    const tool = nameOf(a["tool.name"]) ?? nameOf(name);
    const isHandoff = a["tool.name"] === undefined && name.startsWith("handoff to ");
    const endsEmpty = input !== undefined && output === undefined && error === undefined;
    const awaitsApproval = scope.endsWith("openai_agents") && endsEmpty;
    return { kind, tool, call_id, parameters, args: input, result: output, isHandoff, awaitsApproval };
  }
  return {
    kind,
    provider: nameOf(a["llm.provider"] ?? a["llm.system"]),
    model: nameOf(a["llm.model_name"] ?? a["embedding.model_name"]),
    usage: usageOf({
      input: a["llm.token_count.prompt"],
      output: a["llm.token_count.completion"],
      total: a["llm.token_count.total"],
      cached: sumOf(a["llm.token_count.prompt_details.cache_read"], a["llm.token_count.prompt_details.cache_write"]),
      cost: a["llm.cost.total"],
    }),
    finish: nameOf(a["llm.finish_reason"]),
    offered: () => offeredOf(undefined, indexed(a, "llm.tools.", ["tool"]).map((tool) => tool.json_schema)),
    prompt: () => messagesIn(messages(a, "llm.input_messages."), "user"),
    reply: replyOf(a) ?? (kind === "model" ? replyIn(output) : undefined),
    question: kind === "agent" || written === "CHAIN" ? questionIn(input) : undefined,
    answer: kind === "agent" ? answerIn(output) : undefined,
  };
}

/** Empty arguments are left out of the messages. The raw response tells them from arguments that were lost. */
function replyOf(attributes: JsonObject): Message | undefined {
  const reply = replyIn(messages(attributes, "llm.output_messages."));
  const bare = reply?.calls.filter(({ args }) => args === undefined) ?? [];
  if (bare.length > 0 && bare.length <= (asText(attributes["output.value"]).match(NO_ARGUMENTS)?.length ?? 0)) {
    for (const call of bare) call.args = {};
  }
  return reply;
}

function messages(attributes: JsonObject, prefix: string): JsonObject[] {
  return indexed(attributes, prefix, ["message", "message_content", "tool_call"]).map((message) => ({
    ...message,
    content: nameOf(message.content) ?? message.contents,
    function_call: message.function_call_name
      ? { name: message.function_call_name, arguments: message.function_call_arguments_json }
      : null,
  }));
}

function questionIn(written: Json | undefined): string | undefined {
  const value = decoded(written);
  const { input, task, query, question } = objectOf(value);
  return nameOf(isObject(value) ? input ?? task ?? query ?? question : value);
}

/** A framework's state or event is not the answer: the last model call gives that instead. */
function answerIn(written: Json | undefined): string | undefined {
  if (written === undefined || written === null) return undefined;
  const value = typeof written === "string" && written.startsWith("{'role'")
    ? pythonLiteral(written)
    : decoded(written);
  if (!isObject(value)) return asText(written);
  if (value.role === "assistant") return nameOf(value.text) ?? replyIn(value)?.text;
  if (value.output !== undefined || value.raw !== undefined) return nameOf(value.output ?? value.raw);
  return value.messages === undefined && !isObject(value.content) ? asText(written) : undefined;
}
