import { isObject, type Json, type JsonObject } from "../../base/json.ts";
import type { Usage } from "../../base/sample.ts";
import type { Call, Message } from "./types.ts";
import { amountOf, decoded, nameOf, objectOf, objectsIn, usageOf } from "./values.ts";

const ROLES = new Map<string, Message["role"]>([
  ...["assistant", "ai", "model", "agent", "bot"].map((name) => [name, "assistant"] as const),
  ...["user", "human"].map((name) => [name, "user"] as const),
  ...["tool", "function"].map((name) => [name, "tool"] as const),
  ...["system", "developer"].map((name) => [name, "other"] as const),
]);

const CALL_TYPE = /tool_use$|[_-]call$/;
const RESULT_TYPE = /tool[_-]result$|_call_(output|response)$/;
const TEXT_TYPE = /^((in|out)put_)?text$|^refusal$/;
const PART_KEYS = /text$|^tool|^image|^document|^thinking|^reasoning/;

/** Reads a message or a response as OpenAI, Anthropic, Gemini, Bedrock, Vercel, LangChain or OpenTelemetry spell it. */
export function readMessage(value: JsonObject, defaultRole?: Message["role"]): Message | undefined {
  const item = unwrapped(value);
  const type = nameOf(item.type) ?? "";
  // The Responses API lists calls, results and reasoning as items of their own, without a role.
  const itemRole = CALL_TYPE.test(type) || type === "reasoning" ? "assistant" : RESULT_TYPE.test(type) && "tool";
  const role = ROLES.get((nameOf(item.role) ?? type).trim().toLowerCase()) ?? (itemRole || defaultRole);
  if (!role) return undefined;
  const message: Message = {
    role,
    id: nameOf(item.id),
    calls: [],
    results: [],
    model: nameOf(value.model ?? item.model),
  };
  const content = itemRole ? [item] : item.parts ?? item.content;
  for (const part of Array.isArray(content) ? content : [content]) addPart(message, part);
  addPart(message, item.refusal);
  for (const call of objectsIn(decoded(item.tool_calls ?? item.toolCalls))) message.calls.push(readCall(call));
  if (isObject(item.function_call)) message.calls.push(readCall(item.function_call));
  if (role === "tool" && message.results.length === 0) {
    const id = item.tool_call_id ?? (Array.isArray(item.tool_call_ids) ? item.tool_call_ids[0] : item.id);
    message.results.push({ id: nameOf(id), name: nameOf(item.name), result: message.text ?? content });
  }
  message.usage = readUsage(value) ?? readUsage(item);
  return message;
}

/** The message inside a chat response, a log line or LangChain's serialisation. */
function unwrapped(value: JsonObject): JsonObject {
  const inner = objectsIn(value.choices)[0]?.message ?? value.message;
  if (isObject(inner)) return inner;
  if (value.lc && isObject(value.kwargs)) return value.kwargs;
  return value.role === undefined && isObject(value.data) ? { type: value.type, ...value.data } : value;
}

function addPart(message: Message, part: Json | undefined): void {
  if (typeof part === "string" && part !== "") message.text = (message.text ?? "") + part;
  if (!isObject(part) || part.thought === true) return;
  const type = nameOf(part.type) ?? "text";
  const call = CALL_TYPE.test(type) ? part : part.function_call ?? part.functionCall ?? part.toolUse;
  const result = RESULT_TYPE.test(type) ? part : part.function_response ?? part.functionResponse ?? part.toolResult;
  if (isObject(call)) message.calls.push(readCall(call));
  else if (isObject(result)) {
    const value = result.content ?? result.output ?? result.response ?? result.result;
    message.results.push({ id: callId(result), name: nameOf(result.name), result: value });
  } else if (TEXT_TYPE.test(type)) {
    const text = part.text ?? part.content ?? part.refusal;
    if (typeof text === "string") addPart(message, text);
  }
}

function readCall(call: JsonObject): Call {
  const inner = objectOf(call.function ?? call.custom ?? call);
  // A tool that the service runs itself, like `web_search_call`, is named by its type.
  const builtIn = /^(?!function_|tool_|custom_|mcp_)(.+)_call$/.exec(nameOf(call.type) ?? "")?.[1];
  const args = decoded(inner.arguments ?? inner.input ?? inner.args ?? inner.action);
  const name = nameOf(inner.name ?? inner.toolName) ?? builtIn;
  return { id: callId(call), name, args: args === "" ? {} : args, result: call.output ?? undefined };
}

function callId(part: JsonObject): string | undefined {
  return nameOf(part.call_id ?? part.tool_use_id ?? part.toolUseId ?? part.toolCallId ?? part.id);
}

/** The usage of a response. Anthropic reports cached tokens on top of the input; the others, as part of it. */
export function readUsage(response: JsonObject): Usage | undefined {
  const usage = objectOf(response.usage ?? response.usage_metadata);
  const input = amountOf(usage.prompt_tokens);
  const uncached = amountOf(usage.input_tokens);
  const cached = (amountOf(usage.cache_read_input_tokens) ?? 0) + (amountOf(usage.cache_creation_input_tokens) ?? 0);
  return usageOf(
    input ?? (uncached === undefined ? undefined : uncached + cached),
    usage.completion_tokens ?? usage.output_tokens,
    usage.cost ?? response.cost,
  );
}

/** The messages in a span's attribute: a list of them, one of them, or either as JSON text. */
export function messagesIn(value: Json | undefined, defaultRole: Message["role"]): Message[] {
  const list = decoded(value);
  const items = Array.isArray(list) ? list : list === undefined ? [] : [list];
  return items.map((item) => readMessage(isObject(item) ? item : { content: item }, defaultRole)!);
}

/** One reply out of the several messages that a model call may be recorded as. */
export function replyIn(value: Json | undefined): Message | undefined {
  const messages = messagesIn(value, "assistant").filter(({ role }) => role === "assistant");
  const text = messages.findLast((message) => message.text)?.text;
  const calls = messages.flatMap((message) => message.calls);
  return text || calls.length > 0 ? { role: "assistant", text, calls, results: [] } : undefined;
}

/** Content that an exporter turned into JSON text, as its list of parts again. Other text stays text. */
export function partsIn(content: Json | undefined): Json {
  const parts = decoded(content);
  const isPart = (part: Json): boolean => isObject(part) && PART_KEYS.test(nameOf(part.type) ?? Object.keys(part)[0]);
  return Array.isArray(parts) && parts.length > 0 && parts.every(isPart) ? parts : content ?? null;
}
