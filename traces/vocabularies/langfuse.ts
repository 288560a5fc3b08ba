import { asText, type Json, type JsonObject } from "../../base/model/json.ts";
import type { Usage } from "../../base/model/sample.ts";
import { messagesIn, replyIn } from "../messages.ts";
import { partsIn } from "../parts.ts";
import type { Facts, Message, Span } from "../types.ts";
import { sumOf, usageOf } from "../usage.ts";
import { decoded, nameOf, objectOf } from "../values.ts";

const KINDS = new Map<unknown, Facts["kind"]>([
  ["generation", "model"],
  ["embedding", "embedding"],
  ["tool", "tool"],
  ["agent", "agent"],
]);

/** Langfuse's observations. */
export function langfuse({ name, attributes }: Span): Facts | undefined {
  const type = nameOf(attributes["langfuse.observation.type"]);
  if (type === undefined) return undefined;
  const field = (key: string): Json | undefined => attributes[`langfuse.observation.${key}`] ?? undefined;
  const kind = KINDS.get(type.toLowerCase());
  const [input, output] = [field("input"), field("output")];
  if (kind !== "model" && kind !== "embedding") {
    return { kind, tool: kind === "tool" ? nameOf(name) : undefined, args: input, result: output };
  }
  const cost = objectOf(decoded(field("cost_details"))).total;
  const { message } = objectOf(decoded(output));
  return {
    kind,
    model: nameOf(field("model.name")),
    usage: usageIn(objectOf(decoded(field("usage_details"))), cost),
    prompt: () => messagesIn(sentIn(input), "user"),
    reply: replyIn(typeof message === "string" ? { content: partsIn(message) } : output) ?? structuredAnswer(output),
  };
}

/** Langfuse's handler for LangChain adds the definitions of the tools to the messages. */
function sentIn(input: Json | undefined): Json | undefined {
  const { messages, contents } = objectOf(decoded(input));
  const sent = messages ?? contents ?? decoded(input);
  const isDefinition = (item: Json): boolean => objectOf(objectOf(item).content).function !== undefined;
  return Array.isArray(sent) ? sent.filter((item) => !isDefinition(item)) : sent;
}

/** An output that is no message at all is the JSON that the model answered with. */
function structuredAnswer(output: Json | undefined): Message | undefined {
  const keys = Object.keys(objectOf(decoded(output)));
  const isMessage = keys.some((key) => /^(role|content|parts|message|choices|candidates|object)$/.test(key));
  return keys.length === 0 || isMessage ? undefined : replyIn({ content: asText(output) });
}

/** Cached and reasoning tokens are figures of their own, beside `input` and `output`, unless the total says otherwise. */
function usageIn(details: JsonObject, cost: Json | undefined): Usage | undefined {
  const sum = (names: RegExp) =>
    sumOf(...Object.keys(details).filter((key) => names.test(key)).map((key) => details[key]));
  const input = sum(/(^|_)(input|prompt)(_|$)/);
  const output = sum(/(^|_)(output|completion)(_|$)/);
  const { total } = details;
  const overlaps = details.input !== undefined && sumOf(input, output)! > sumOf(total)!;
  return usageOf(
    overlaps ? { input: details.input, output: details.output, total, cost } : { input, output, total, cost },
  );
}
