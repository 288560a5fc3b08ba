import { replyIn } from "../messages.ts";
import type { Facts, Span } from "../types.ts";
import { decoded, objectsIn } from "../values.ts";

/** Mozilla's any-agent, which has the GenAI names but keeps whatever a span gave in `gen_ai.output`. */
export function anyAgent({ attributes: a }: Span): Facts | undefined {
  const operation = a["gen_ai.operation.name"];
  const output = a["gen_ai.output"];
  if (operation === "execute_tool") return { args: a["gen_ai.tool.args"], result: output };
  if (operation !== "call_llm") return undefined;
  if (typeof output !== "string" || !/^\[\s*\{\s*"tool\./.test(output)) {
    return { kind: "model", reply: replyIn({ content: output }) };
  }
  const calls = objectsIn(decoded(output)).map((call) => ({ name: call["tool.name"], args: call["tool.args"] }));
  return { kind: "model", reply: replyIn({ tool_calls: calls.length > 0 ? calls : output }) };
}
