// What promptfoo's assertions are given as the output. It differs from one service to the next.
import type { Json } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { type AnyJson, type Completion, formatOf, listOf, textOf } from "./model_api.ts";

/** The output of a reply that calls tools. With only its text, a check that bans a tool's name could never fail. */
export function outputWithCalls({ text, calls, native }: Completion, { type }: Provider): Json {
  const written = calls.map((call) => call.raw);
  const parts = listOf(native?.content);
  switch (native?.api) {
    case "responses":
      return joined(parts, "\n", (item) => item.type === "function_call" ? item : textOf(item.content)) || written;
    case "anthropic":
      return joined(parts, "\n\n", (block) => block.type === "tool_use" ? block : block.text);
    case "ai-sdk":
      return type === "bedrock"
        ? joined(calls, "\n", ({ id, name, input }) => ({ type: "tool_use", id, name, input }))
        : [
          ...text ? [{ text }] : [],
          ...calls.map(({ name = "", input }) => ({ functionCall: { name, args: input } })),
        ];
    case "ollama":
      return text ? { content: text, tool_calls: written } : written;
    case "chat": {
      const message: AnyJson = native.content;
      if (!text || type === "openrouter") return message.function_call ?? written;
      return type === "azure" ? text : message;
    }
    default:
      return text || written;
  }
}

function joined(parts: AnyJson[], separator: string, shown: (part: AnyJson) => unknown): string {
  const texts = parts.map(shown).filter(Boolean).map((part) => typeof part === "string" ? part : JSON.stringify(part));
  return texts.join(separator);
}

/** Whether scripts get a reply that is JSON as its value. */
export function parsesReplies(provider: Provider): boolean {
  return formatOf(provider)?.type === "json_schema" && provider.type !== "mistral";
}
