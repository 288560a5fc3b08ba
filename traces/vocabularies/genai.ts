import { messagesIn, replyIn } from "../messages.ts";
import type { Facts, Span } from "../types.ts";
import { nameOf, usageOf } from "../values.ts";

const KINDS = new Map<unknown, Facts["kind"]>([
  ["chat", "model"],
  ["generate_content", "model"],
  ["text_completion", "model"],
  ["embeddings", "embedding"],
  ["execute_tool", "tool"],
  ["invoke_agent", "agent"],
]);

/** OpenTelemetry's GenAI conventions. Other vocabularies borrow their names, so no one attribute is required. */
export function genAi({ name, attributes: a, events }: Span): Facts | undefined {
  const details = events.find((event) => event.name === "gen_ai.client.inference.operation.details")?.fields ?? {};
  const sent = a["gen_ai.input.messages"] ?? details["gen_ai.input.messages"];
  const [, operation, subject] = /^(execute_tool) (.+)/.exec(name) ?? [];
  const reply = replyIn(a["gen_ai.output.messages"] ?? details["gen_ai.output.messages"]);
  return {
    kind: KINDS.get(a["gen_ai.operation.name"] ?? operation),
    agent: nameOf(a["gen_ai.agent.name"]),
    provider: nameOf(a["gen_ai.provider.name"] ?? a["gen_ai.system"]),
    model: nameOf(a["gen_ai.response.model"]) ?? nameOf(a["gen_ai.request.model"]),
    usage: usageOf(
      a["gen_ai.usage.input_tokens"] ?? a["gen_ai.usage.prompt_tokens"],
      a["gen_ai.usage.output_tokens"] ?? a["gen_ai.usage.completion_tokens"],
      a["gen_ai.usage.cost"] ?? a["operation.cost"],
    ),
    prompt: sent ? () => messagesIn(sent, "user") : undefined,
    reply,
    tool: nameOf(a["gen_ai.tool.name"]) ?? subject,
    call_id: nameOf(a["gen_ai.tool.call.id"]),
    // The second spellings are Pydantic AI's.
    args: a["gen_ai.tool.call.arguments"] ?? a.tool_arguments,
    result: a["gen_ai.tool.call.result"] ?? a.tool_response,
  };
}
