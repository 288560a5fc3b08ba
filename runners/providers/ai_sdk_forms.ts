import { asText } from "../../base/model/json.ts";
import type { Message, Provider } from "../../base/model/provider.ts";
import { amount } from "../../traces/read_reply.ts";
import { nativeOf, partsOf, readDataUrl, resultText, toolsById } from "./history.ts";
import {
  type AnyJson,
  type Completion,
  formatOf,
  isSystemMessage,
  joinParts,
  listOf,
  parseArguments,
  type Question,
  schemaOf,
  textOf,
  textOrNothing,
  toolsOf,
} from "./model_api.ts";

/** OpenAI's words for the ways to end that every service has. Gemini says `STOP` even when it waits for a tool. */
const FINISH_REASONS: Record<string, string> = {
  stop: "stop",
  length: "length",
  "tool-calls": "tool_calls",
  "content-filter": "content_filter",
};

/** A question as the AI SDK's models take it. */
export function callOptionsOf(provider: Provider, question: Question): object {
  const { messages } = question;
  const tools = toolsById(messages);
  const wantsJson = /^json/.test(asText(formatOf(provider)?.type));
  if (provider.type === "bedrock" && tools.size > 0 && !question.tools?.length) {
    // The SDK would leave them out, and so ask another question.
    throw new Error('it takes a history with tool calls only if the target declares "tools"');
  }
  return {
    prompt: messages.map((message) => messageOf(message, tools)),
    maxOutputTokens: provider.max_tokens,
    temperature: provider.temperature,
    seed: provider.type === "bedrock" ? undefined : provider.seed,
    responseFormat: wantsJson ? { type: "json", schema: schemaOf(provider) } : undefined,
    tools: toolsOf(
      question,
      (name, description, inputSchema) => ({ type: "function", name, description, inputSchema }),
    ),
  };
}

function messageOf(message: Message, tools: Map<string | undefined, string>): object {
  const { role, content, tool_call_id: toolCallId } = message;
  if (isSystemMessage(message)) return { role: "system", content: textOf(content) ?? asText(content) };
  if (role === "tool") {
    const output = { type: message.is_error ? "error-text" : "text", value: resultText(message) };
    return { role, content: [{ type: "tool-result", toolCallId, toolName: tools.get(toolCallId), output }] };
  }
  if (role !== "user" && role !== "assistant") throw new Error(`a message cannot have the role "${role}"`);
  if (content === undefined && !message.tool_calls) throw new Error('a message has no "content"');
  const calls = listOf(message.tool_calls).map(({ id, function: called }) => (
    { type: "tool-call", toolCallId: id, toolName: called?.name, input: parseArguments(called?.arguments) }
  ));
  return { role, content: nativeOf(message, "ai-sdk") ?? [...partsOf(content).map(partOf), ...calls] };
}

function partOf(part: AnyJson): object {
  if (part?.type === "text") return { type: "text", text: part.text };
  const url = part?.image_url?.url ?? part?.file?.file_data;
  if (typeof url !== "string") throw new Error(`a message's part cannot have the type "${part?.type}"`);
  const inline = readDataUrl(url);
  if (inline) return { type: "file", mediaType: inline.media_type, data: { type: "data", data: inline.data } };
  return {
    type: "file",
    mediaType: /\.png$/i.test(url) ? "image/png" : "image/jpeg",
    data: { type: "url", url: new URL(url) },
  };
}

/** What an AI SDK model generated. Throws if it ended in a way that leaves no answer to trust. */
export function completionOf({ content, finishReason, usage, response }: AnyJson): Completion {
  const { unified, raw } = finishReason;
  const finish_reason = FINISH_REASONS[unified] ?? (raw === "model_context_window_exceeded" ? "length" : undefined);
  if (!finish_reason) throw new Error(`its response ended as "${raw ?? "nothing"}"`);

  const partsOfType = (type: string): AnyJson[] => content.filter((part: AnyJson) => part.type === type);
  const text = joinParts(content, "text");
  // The SDK counts a figure that was not reported as zero, and no request has zero tokens.
  const input_tokens = amount(usage.inputTokens.total) || undefined;
  return {
    text: text ?? (finish_reason === "stop" ? "" : undefined),
    calls: partsOfType("tool-call").map(({ toolCallId: id, toolName: name, input }) => (
      { id, name, input: parseArguments(input), raw: { id, type: "function", function: { name, arguments: input } } }
    )),
    results: partsOfType("tool-result").map(({ toolCallId: id, result }) => ({ id, output: result })),
    finish_reason,
    model: textOrNothing(response?.body?.modelVersion),
    usage: input_tokens ? { input_tokens, output_tokens: amount(usage.outputTokens.total) } : undefined,
    cached_tokens: amount(usage.inputTokens.cacheRead),
    native: { api: "ai-sdk", content: content.filter(({ type }: AnyJson) => type !== "source").map(asPromptPart) },
  };
}

/** What the SDK gives as metadata, such as a thought's signature, it takes back as options. */
function asPromptPart({ providerMetadata, result, ...part }: AnyJson): object {
  return {
    ...part,
    providerOptions: providerMetadata,
    ...part.type === "tool-call" && { input: parseArguments(part.input) },
    ...part.type === "tool-result" && { output: { type: "json", value: result } },
  };
}
