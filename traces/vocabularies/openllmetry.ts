import type { JsonObject } from "../../base/model/json.ts";
import { messagesIn, replyIn } from "../messages.ts";
import { offeredOf } from "../offered.ts";
import { partsIn } from "../parts.ts";
import type { Facts, Span } from "../types.ts";
import { decoded, nameOf, objectOf } from "../values.ts";
import { indexed } from "./indexed.ts";

const KINDS = new Map<unknown, Facts["kind"]>([
  ["chat", "model"],
  ["completion", "model"],
  ["embedding", "embedding"],
  ["tool", "tool"],
  ["agent", "agent"],
]);

/** Traceloop's OpenLLMetry. Its models and tokens have the GenAI names. */
export function openLlmetry({ attributes: a }: Span): Facts | undefined {
  const isIndexed = a["gen_ai.prompt.0.role"] ?? a["gen_ai.prompt.0.content"] ?? a["gen_ai.completion.0.role"] ??
    a["gen_ai.completion.0.content"];
  const type = a["llm.request.type"] ?? a["traceloop.span.kind"];
  if ((type ?? isIndexed) === undefined) return undefined;
  const kind = type === undefined ? "model" : KINDS.get(type);
  if (kind === "tool") {
    // LangChain's tools record their arguments beside tags and metadata.
    const input = objectOf(decoded(a["traceloop.entity.input"]));
    const args = input.input_str === undefined ? a["traceloop.entity.input"] : input.inputs ?? input.input_str;
    const { output, kwargs } = objectOf(decoded(a["traceloop.entity.output"]));
    const result = output !== undefined && kwargs !== undefined ? output : a["traceloop.entity.output"];
    return { kind, tool: nameOf(a["traceloop.entity.name"]), args, result };
  }
  return {
    kind,
    agent: kind === "agent" ? nameOf(a["traceloop.entity.name"]) : undefined,
    prompt: () => messagesIn(indexed(a, "gen_ai.prompt.").map(withParts), "user"),
    reply: replyIn(indexed(a, "gen_ai.completion.")),
    finish: nameOf(a["gen_ai.completion.0.finish_reason"] ?? a["llm.response.finish_reason"]),
    offered: () => offeredOf(undefined, indexed(a, "llm.request.functions.")),
  };
}

function withParts(message: JsonObject): JsonObject {
  return { ...message, content: partsIn(message.content) };
}
