import { messageOf } from "../../base/model/errors.ts";
import { asText } from "../../base/model/json.ts";
import type { Message, Provider } from "../../base/model/provider.ts";
import { amount, readUsage } from "../../traces/read_reply.ts";
import { unusable } from "./address.ts";
import { nativeOf, partsOf, readDataUrl, resultText } from "./history.ts";
import {
  type AnyJson,
  isSystemMessage,
  joinParts,
  listOf,
  type ModelApi,
  parseArguments,
  schemaOf,
  systemTextsIn,
  textOf,
  textOrNothing,
  type ToolCall,
  type ToolResult,
  toolsOf,
  userWordsIn,
} from "./model_api.ts";

/** The API requires a limit. */
const DEFAULT_MAX_TOKENS = 4096;

/** Anthropic's Messages API. */
export const anthropicMessages: ModelApi = {
  path: "/v1/messages",

  request(provider, question) {
    const system = question.messages.filter(isSystemMessage).map(({ content }) => content);
    const blocks = system.flatMap((content) =>
      Array.isArray(content) ? content : { type: "text", text: asText(content) }
    );
    const schema = schemaOf(provider);
    return {
      // Vertex has the model in the address.
      ...provider.type === "vertex" ? { anthropic_version: "vertex-2023-10-16" } : { model: provider.model },
      system: system.length > 1 ? blocks : system[0],
      messages: turnsOf(question.messages.filter((message) => !isSystemMessage(message))),
      max_tokens: provider.max_tokens ?? DEFAULT_MAX_TOKENS,
      temperature: provider.temperature,
      output_config: schema && { format: { type: "json_schema", schema } },
      tools: toolsOf(question, (name, description, input_schema) => ({ name, description, input_schema })),
    };
  },

  read({ content, stop_reason, model, usage: reported }) {
    const usage = readUsage(reported);
    const cached_tokens = amount(reported?.cache_read_input_tokens);
    if (usage?.input_tokens !== undefined) {
      usage.input_tokens += (cached_tokens ?? 0) + (amount(reported.cache_creation_input_tokens) ?? 0);
    }
    const text = joinParts(content, "text");
    return {
      // A model that has nothing to say ends its turn with no block at all.
      text: text ?? (stop_reason === "end_turn" ? "" : undefined),
      calls: callsIn(content),
      results: resultsIn(content),
      refusal: stop_reason === "refusal" ? text || "refused" : undefined,
      finish_reason: textOrNothing(stop_reason),
      model: textOrNothing(model),
      usage,
      cached_tokens,
      native: { api: "anthropic", content },
    };
  },

  assemble(events) {
    const body: AnyJson = {};
    const blocks = new Map<number, AnyJson>();
    for (const { type, index, message, content_block, delta, usage, error } of events) {
      const block = blocks.get(index);
      if (type === "error") return { error };
      if (type === "message_start") Object.assign(body, message);
      if (type === "content_block_start") blocks.set(index, { ...content_block });
      if (block && delta?.type === "text_delta") block.text = (block.text ?? "") + delta.text;
      if (block && delta?.type === "input_json_delta") block.json = (block.json ?? "") + delta.partial_json;
      if (type === "message_delta") {
        const figures = Object.entries(usage ?? {}).filter(([, figure]) => figure !== null);
        Object.assign(body, delta, { usage: { ...body.usage, ...Object.fromEntries(figures) } });
      }
    }
    const content = Array.from(
      blocks.values(),
      ({ json, ...block }) => json ? { ...block, input: parseArguments(json) } : block,
    );
    return body.stop_reason ? { ...body, content } : undefined;
  },

  readRequest: ({ system, messages, tools, thread }) => ({
    system: [textOf(system) ?? [], systemTextsIn(messages)].flat(),
    tools: listOf(tools).filter((tool) => tool?.name).map((tool) => ({
      name: tool.name,
      description: tool.description,
      schema: tool.input_schema,
    })),
    history: listOf(messages).flatMap((message) => [
      ...callsIn(message?.content).map((call) => ({ call })),
      ...resultsIn(message?.content).map((result) => ({ result })),
      ...userWordsIn(message),
    ]),
    continues: Boolean(thread?.previous_message_id),
  }),
};

/** The API refuses keywords such as `minimum`. Anthropic's SDK moves those into the descriptions. */
export async function withAnthropicSchema(provider: Provider): Promise<Provider> {
  const schema = schemaOf(provider);
  if (!schema) return provider;
  const { transformJSONSchema } = await import("@anthropic-ai/sdk/lib/transform-json-schema");
  try {
    return { ...provider, response_format: { type: "json_schema", schema: transformJSONSchema(schema) } };
  } catch (error) {
    throw unusable(provider, `it cannot take its schema: ${messageOf(error)}`, 'give each part of the schema a "type"');
  }
}

/** The results of calls that were made together go back in one turn of the user. */
function turnsOf(messages: Message[]): object[] {
  const turns: AnyJson[] = [];
  for (const [index, message] of messages.entries()) {
    const { role, tool_call_id: tool_use_id, is_error } = message;
    if (role !== "tool") {
      turns.push({ role, content: nativeOf(message, "anthropic") ?? contentOf(message) });
      continue;
    }
    if (messages[index - 1]?.role !== "tool") turns.push({ role: "user", content: [] });
    turns.at(-1).content.push({ type: "tool_result", tool_use_id, content: resultText(message), is_error });
  }
  return turns;
}

function contentOf({ content, tool_calls }: Message): unknown {
  const calls = listOf(tool_calls).map(({ id, function: called }) => (
    { type: "tool_use", id, name: called?.name, input: parseArguments(called?.arguments) }
  ));
  if (typeof content === "string" && calls.length === 0) return content;
  return [...partsOf(content).map(blockOf), ...calls];
}

/** A block in this API's own form passes as it is. */
function blockOf(part: AnyJson): object {
  if (part?.type !== "image_url") return part;
  const url = part.image_url?.url;
  const inline = readDataUrl(url);
  return { type: "image", source: inline ? { type: "base64", ...inline } : { type: "url", url } };
}

function callsIn(content: unknown): ToolCall[] {
  return listOf(content)
    .filter((block) => /tool_use$/.test(block?.type))
    .map((call) => ({ id: call.id, name: call.name, input: call.input ?? {}, raw: call }));
}

/** The service's own tools tell of a failure by the type of their content. */
function resultsIn(blocks: unknown): ToolResult[] {
  return listOf(blocks)
    .filter((block) => /tool_result$/.test(block?.type))
    .map(({ tool_use_id, content = "", is_error }) => ({
      id: tool_use_id,
      output: textOf(content) ?? content,
      status: is_error || /_error$/.test(content?.type) ? "error" : undefined,
    }));
}
