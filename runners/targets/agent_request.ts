import type { TargetBase } from "../../suite/types.ts";
import type { Turn } from "../turn.ts";

/** What an agent is asked: a command reads it on stdin, and a function in a file is given it. */
export function agentRequest(
  { label, instructions, tools = [] }: TargetBase & { instructions?: string },
  { id, input, variables, messages, conversation_id }: Turn,
): object {
  const target = { label, instructions, tools: tools.map((tool) => tool.name), tool_declarations: tools };
  return { target, case: { id, input, variables }, messages, conversation_id };
}
