import { messagesIn, replyIn } from "../messages.ts";
import type { Facts, Span } from "../types.ts";
import { decoded, nameOf, objectOf } from "../values.ts";

/** Google's Agent Development Kit, which has the GenAI names but keeps content in attributes of its own. */
export function adk({ name, attributes: a }: Span): Facts | undefined {
  const args = a["gcp.vertex.agent.tool_call_args"];
  if (args !== undefined) return { kind: "tool", args, result: a["gcp.vertex.agent.tool_response"] };
  if (a["gcp.vertex.agent.llm_response"] === undefined) return undefined;
  const response = objectOf(decoded(a["gcp.vertex.agent.llm_response"]));
  return {
    kind: name === "call_llm" ? "model" : undefined,
    model: nameOf(response.model_version),
    prompt: () => messagesIn(objectOf(decoded(a["gcp.vertex.agent.llm_request"])).contents, "user"),
    reply: replyIn(response.content),
  };
}
