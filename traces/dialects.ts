import type { Json, JsonObject } from "../base/model/json.ts";
import { nameOf, objectOf, objectsIn } from "./values.ts";

/** What gives each vendor away, in a message or in one of its parts. The first that fits wins. */
const DIALECTS: Record<string, (value: JsonObject, type: string) => unknown> = {
  "langchain": (value, type) => value.lc ?? /^(ai|human)$/.test(type),
  "pydantic-ai": (value) => value.part_kind,
  "vercel-ai": (value, type) => value.toolInvocations ?? /^tool-|^dynamic-tool$|^step-start$/.test(type),
  "gemini": (value) => value.role === "model",
  "bedrock": (value) => value.toolUse ?? value.toolResult,
  "anthropic-messages": (value, type) => value.stop_reason ?? type.endsWith("tool_use"),
  "openai-responses": (_, type) => type === "message" || type.endsWith("_call"),
  "openai-chat": (value) => value.tool_calls ?? value.function_call ?? value.choices,
};

/** The name to show for a list of messages. It has no part in reading them. */
export function dialectOf(items: Json[]): string {
  const messages = objectsIn(items).flatMap((item) => [item, objectOf(item.message)]);
  const values = [...messages, ...messages.flatMap((message) => objectsIn(message.parts ?? message.content))];
  const found = Object.entries(DIALECTS).find(([, fits]) => values.some((one) => fits(one, nameOf(one.type) ?? "")));
  return found?.[0] ?? "messages";
}
