import { isObject, type JsonObject } from "../../base/model/json.ts";
import { messagesIn, replyIn } from "../messages.ts";
import { partsIn } from "../parts.ts";
import type { Facts, Span, SpanEvent } from "../types.ts";
import { decoded, nameOf, objectOf, objectsIn } from "../values.ts";

const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** The older GenAI conventions, where each message is an event: of the span, in a log, or in an `events` attribute. */
export function genAiEvents({ attributes, events: own }: Span): Facts | undefined {
  const listed = objectsIn(decoded(attributes.events)).map((fields) => ({
    name: String(fields["event.name"]),
    fields,
  }));
  const events: SpanEvent[] = [...own, ...listed];
  if (events.length === 0) return undefined;
  const named = (name: string): JsonObject | undefined => bodyOf(events.findLast((event) => event.name === name));
  const sent = events.flatMap((event) => {
    const role = MESSAGE_EVENT.exec(event.name ?? "")?.[1];
    return role ? [{ ...bodyOf(event), role, content: partsIn(bodyOf(event)!.content) }] : [];
  });
  const prompt = sent.length > 0 ? sent : named("gen_ai.content.prompt")?.["gen_ai.prompt"];
  const choice = named("gen_ai.choice");
  const message = isObject(choice?.message) ? choice.message : { content: partsIn(choice?.message ?? choice?.content) };
  const completion = named("gen_ai.content.completion")?.["gen_ai.completion"];
  return {
    prompt: prompt ? () => messagesIn(prompt, "user") : undefined,
    reply: replyIn(choice ? { tool_calls: choice.tool_calls, ...message } : completion),
    finish: nameOf(choice?.finish_reason),
    // On a tool span, Strands writes the arguments as a tool message and the result as a choice.
    args: named("gen_ai.tool.message")?.content,
    result: choice?.message,
  };
}

function bodyOf(event: SpanEvent | undefined): JsonObject | undefined {
  return event && { ...event.fields, ...objectOf(decoded(event.fields["gen_ai.event.content"])) };
}
