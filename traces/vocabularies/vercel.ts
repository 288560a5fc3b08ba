import { asText } from "../../base/model/json.ts";
import { messagesIn, replyIn } from "../messages.ts";
import { offeredOf } from "../offered.ts";
import type { Facts, Span } from "../types.ts";
import { usageOf } from "../usage.ts";
import { decoded, nameOf, objectOf } from "../values.ts";

/** The Vercel AI SDK's own attributes. `ai.result.*` is the spelling before version 4. */
export function vercel({ attributes: a }: Span): Facts | undefined {
  const operation = nameOf(a["ai.operationId"]);
  if (operation === undefined) return undefined;
  if (operation === "ai.toolCall") {
    return {
      kind: "tool",
      tool: nameOf(a["ai.toolCall.name"]),
      call_id: nameOf(a["ai.toolCall.id"]),
      args: a["ai.toolCall.args"] ?? a["ai.toolCall.input"],
      result: a["ai.toolCall.result"] ?? a["ai.toolCall.output"],
    };
  }
  if (operation.startsWith("ai.embed")) return { kind: "embedding", usage: usageOf({ input: a["ai.usage.tokens"] }) };
  const said = a["ai.response.object"] ?? a["ai.response.text"] ?? a["ai.result.object"] ?? a["ai.result.text"];
  const text = said === undefined ? undefined : asText(said);
  if (!/\.do(Generate|Stream)$/.test(operation)) {
    const question = nameOf(objectOf(decoded(a["ai.prompt"])).prompt);
    return { kind: "agent", agent: nameOf(a["ai.telemetry.functionId"]), question, answer: text };
  }
  return {
    kind: "model",
    provider: nameOf(a["ai.model.provider"]),
    model: nameOf(a["ai.response.model"] ?? a["ai.model.id"]),
    usage: usageOf({
      input: a["ai.usage.promptTokens"] ?? a["ai.usage.inputTokens"],
      output: a["ai.usage.completionTokens"] ?? a["ai.usage.outputTokens"],
    }),
    finish: nameOf(a["ai.response.finishReason"] ?? a["ai.finishReason"]),
    offered: () => offeredOf(undefined, a["ai.prompt.tools"]),
    prompt: () => messagesIn(a["ai.prompt.messages"], "user"),
    reply: replyIn({ content: text ?? null, tool_calls: a["ai.response.toolCalls"] ?? a["ai.result.toolCalls"] }),
  };
}
