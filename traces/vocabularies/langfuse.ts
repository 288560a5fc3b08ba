import type { Json } from "../../base/model/json.ts";
import { messagesIn, replyIn } from "../messages.ts";
import { partsIn } from "../parts.ts";
import type { Facts, Span } from "../types.ts";
import { amountOf, decoded, nameOf, objectOf, usageOf } from "../values.ts";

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
  const usage = objectOf(decoded(field("usage_details")));
  // Cached and reasoning tokens are figures of their own, beside `input` and `output`.
  const tokens = (names: RegExp): number =>
    Object.entries(usage).reduce((sum, [key, n]) => sum + (names.test(key) ? amountOf(n) ?? 0 : 0), 0);
  const cost = objectOf(decoded(field("cost_details"))).total;
  const { message } = objectOf(decoded(output));
  return {
    kind,
    model: nameOf(field("model.name")),
    usage: usageOf(tokens(/(^|_)(input|prompt)(_|$)/), tokens(/(^|_)(output|completion)(_|$)/), cost),
    prompt: () => messagesIn(objectOf(decoded(input)).messages ?? input, "user"),
    reply: replyIn(typeof message === "string" ? { content: partsIn(message) } : output),
  };
}
