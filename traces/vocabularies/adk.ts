import { messagesIn, replyIn } from "../messages.ts";
import { offeredOf } from "../offered.ts";
import { geminiResult } from "../parts.ts";
import type { Facts, Span } from "../types.ts";
import { decoded, isCutJson, nameOf, objectOf } from "../values.ts";

/** What ADK writes in place of content that it was told not to record. */
const LEFT_OUT = "{}";

const NEEDS_APPROVAL = "This tool call requires confirmation, please approve or reject.";

/** Google's Agent Development Kit, which has the GenAI names but keeps content in attributes of its own. */
export function adk({ name, attributes: a }: Span): Facts | undefined {
  const args = a["gcp.vertex.agent.tool_call_args"];
  if (args !== undefined) {
    const result = a["gcp.vertex.agent.tool_response"];
    if (args === LEFT_OUT && result === LEFT_OUT) return { kind: "tool" };
    return { kind: "tool", args, result: geminiResult(decoded(result)) };
  }
  if (a["gcp.vertex.agent.llm_response"] === undefined) return undefined;
  const response = decoded(a["gcp.vertex.agent.llm_response"]);
  const request = () => objectOf(decoded(a["gcp.vertex.agent.llm_request"]));
  return {
    kind: name === "call_llm" ? "model" : undefined,
    model: nameOf(objectOf(response).model_version),
    prompt: () => messagesIn(request().contents, "user"),
    reply: replyIn(isCutJson(response) ? response : objectOf(response).content),
    offered() {
      const { system_instruction, tools } = objectOf(request().config);
      return offeredOf(system_instruction, tools);
    },
  };
}

/** Where ADK follows the GenAI conventions, each result is still in Gemini's wrapper. */
export function adkGenAi({ scope, attributes: a }: Span): Facts | undefined {
  if (scope !== "gcp.vertex.agent") return undefined;
  const result = decoded(a["gen_ai.tool.call.result"] ?? a["gcp.vertex.agent.tool_response"]);
  if (objectOf(result).error === NEEDS_APPROVAL) return { awaitsApproval: true };
  const sent = a["gen_ai.input.messages"];
  if (!sent) return a["gen_ai.tool.call.result"] === undefined ? undefined : { result: geminiResult(result) };
  return {
    prompt() {
      const messages = messagesIn(sent, "user");
      for (const call of messages.flatMap(({ results }) => results)) call.result = geminiResult(call.result);
      return messages;
    },
  };
}
