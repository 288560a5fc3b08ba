import { asText, type Json } from "../../base/model/json.ts";
import type { Message, MessageCall } from "../../base/model/provider.ts";
import { type AnyJson, type Completion, listOf, type Question, textOf } from "./model_api.ts";

/** The model's turn, to be sent back with the results of its calls. Absent when it waits for no tool. */
export function turnOf(
  { text, calls, results = [], native }: Pick<Completion, "text" | "calls" | "results" | "native">,
  question: Question,
): Message | undefined {
  const answered = new Set(results.map(({ id }) => id));
  const waiting = calls.filter(({ id }) => !id || !answered.has(id));
  if (waiting.length === 0) return undefined;
  const tool_calls = waiting.map(({ id, name = "", input }, index): MessageCall => ({
    // Not random, so that the next request is found in the cache.
    id: id || `call_${question.messages.length}_${index}`,
    type: "function",
    function: { name, arguments: asText(input) },
  }));
  return { role: "assistant", content: text || null, tool_calls, native };
}

/** A turn as this API wrote it, if it did. */
export function nativeOf({ native }: Message, api: string): AnyJson {
  return native?.api === api ? native.content : undefined;
}

/** The tool that each call of a history names, by the call's id. */
export function toolsById(messages: Message[]): Map<string | undefined, string> {
  return new Map(
    messages.flatMap(({ tool_calls }) => listOf(tool_calls)).map((call) => [call?.id, call?.function?.name]),
  );
}

/** A tool's result, for an API that takes only text. */
export function resultText({ content }: Message): string {
  const isParts = listOf(content).length > 0 && listOf(content).every((part) => part?.type === "text");
  return isParts ? textOf(content) ?? "" : asText(content);
}

/** A message's content as a list of parts. Services refuse a part of empty text. */
export function partsOf(content: Json | undefined): AnyJson[] {
  if (Array.isArray(content)) return content;
  return content === null || content === undefined || content === "" ? [] : [{ type: "text", text: asText(content) }];
}

/** The media type and the base64 text of a `data:` URL. */
export function readDataUrl(url: string): { media_type: string; data: string } | undefined {
  const header = /^data:([^;,]+)[^,]*;base64,/.exec(url);
  return header ? { media_type: header[1], data: url.slice(header[0].length) } : undefined;
}
