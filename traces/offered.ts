import { canonicalJson, type Json } from "../base/model/json.ts";
import type { Offered, OfferedTool } from "../base/model/sample.ts";
import { messagesIn } from "./messages.ts";
import type { Message } from "./types.ts";
import { decoded, nameOf, objectOf, withoutGaps } from "./values.ts";

/** All that these hold, and the system prompts among the messages, each once. */
export function allOffered(offers: (Offered | undefined)[], messages: Message[]): Offered | undefined {
  if (!offers.some(Boolean) && !messages.some(({ role }) => role === "system")) return undefined;
  const prompts = new Set(offers.flatMap((offered) => offered?.system_prompts ?? []));
  for (const { role, text } of messages) if (role === "system" && text) prompts.add(text);
  const tools = new Map(offers.flatMap((offered) => offered?.tools ?? []).map((tool) => [canonicalJson(tool), tool]));
  if (prompts.size + tools.size === 0) return undefined;
  return withoutGaps({
    system_prompts: prompts.size > 0 ? [...prompts] : undefined,
    tools: tools.size > 0 ? [...tools.values()] : undefined,
  });
}

/** Reads instructions, as text or parts, and a list of tool definitions in any vendor's spelling. */
export function offeredOf(instructions: Json | undefined, definitions: Json | undefined): Offered {
  const written = decoded(instructions);
  const [system] = messagesIn({ content: Array.isArray(written) ? written : instructions ?? null }, "system");
  return { system_prompts: system.text ? [system.text] : [], tools: toolsIn(definitions) };
}

function toolsIn(definitions: Json | undefined): OfferedTool[] {
  const written = decoded(definitions);
  if (Array.isArray(written)) return written.flatMap(toolsIn);
  const outer = objectOf(written);
  const declared = outer.function_declarations ?? outer.functionDeclarations;
  if (declared) return toolsIn(declared);
  const tool = objectOf(outer.function ?? outer);
  const name = nameOf(tool.name ?? tool.type);
  const schema = tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? tool.parameters_json_schema;
  return name ? [withoutGaps({ name, description: nameOf(tool.description), schema: decoded(schema) })] : [];
}
