import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import type { Usage } from "../base/model/sample.ts";
import { addPart, CALL_TYPE, callId, readCall, RESULT_TYPE, toolName, withParts } from "./parts.ts";
import { notUnderstood, toolSignIn } from "./tool_signs.ts";
import type { Message } from "./types.ts";
import { amountOf, decoded, nameOf, objectOf, objectsIn, usageOf } from "./values.ts";

const ROLES = new Map<string, Message["role"]>([
  ...["assistant", "ai", "model", "agent", "bot"].map((name) => [name, "assistant"] as const),
  ...["user", "human"].map((name) => [name, "user"] as const),
  ...["tool", "function"].map((name) => [name, "tool"] as const),
  ...["system", "developer"].map((name) => [name, "other"] as const),
]);

/** Pydantic AI's messages have a kind, and no role. */
const KINDS = new Map<unknown, Message["role"]>([["request", "user"], ["response", "assistant"]]);

/** Reads a message or a response as OpenAI, Anthropic, Gemini, Bedrock, Vercel, LangChain and others spell it. */
export function readMessage(value: JsonObject, defaultRole?: Message["role"]): Message | undefined {
  const item = unwrapped(value);
  const type = nameOf(item.type) ?? "";
  // The Responses API lists calls, results and reasoning as items of their own, without a role.
  const itemRole = CALL_TYPE.test(type) || type === "reasoning" ? "assistant" : RESULT_TYPE.test(type) && "tool";
  const role = ROLES.get((nameOf(item.role) ?? type).trim().toLowerCase()) ??
    (itemRole || (Array.isArray(item.parts) && KINDS.get(item.kind)) || defaultRole);
  if (!role) return undefined;
  const message: Message = {
    role,
    id: nameOf(item.id),
    calls: [],
    results: [],
    model: nameOf(value.model ?? item.model ?? item.model_name ?? objectOf(item.response_metadata).model_name),
  };
  const content = itemRole ? [item] : item.parts ?? item.content;
  for (const part of Array.isArray(content) ? content : [content]) addPart(message, part);
  addPart(message, item.refusal);
  // LangChain and Vercel list a call both as a part and beside the parts.
  const asParts = new Set(message.calls.map(({ id }) => id));
  for (const call of listedCalls(item).map(readCall)) if (!call.id || !asParts.has(call.id)) message.calls.push(call);
  if (role === "tool" && message.results.length === 0) {
    message.results.push({ id: callId(item), name: toolName(item), result: message.text ?? content });
    // What a tool returned is data, whatever it looks like.
    message.unread = undefined;
  }
  // Beside a call that was read, the vendor's raw form of it is often kept too.
  if (message.calls.length + message.results.length === 0) {
    message.unread ??= toolSignIn(item, /^(content|parts)$/);
  }
  message.usage = usageOfResponse(value) ?? usageOfResponse(item);
  return message;
}

function listedCalls(item: JsonObject): JsonObject[] {
  const raw = objectOf(item.additional_kwargs);
  const lists = [item.tool_calls, item.toolCalls, item.toolInvocations, item.function_call, item.invalid_tool_calls];
  const inLists = (all: Json[]): JsonObject[] => objectsIn(all.flatMap((list) => decoded(list) ?? []));
  const calls = inLists(lists);
  return calls.length > 0 ? calls : inLists([raw.tool_calls, raw.function_call]);
}

/** The message inside a response, a log line or LangChain's serialisations. */
function unwrapped(value: JsonObject): JsonObject {
  const inner = objectsIn(value.choices)[0]?.message ?? objectsIn(value.candidates)[0]?.content ?? value.message;
  if (isObject(inner)) return inner;
  if (value.lc && isObject(value.kwargs)) {
    const className = nameOf([value.id].flat().at(-1)) ?? "";
    return { ...value.kwargs, type: className.replace(/Message(Chunk)?$/, "") };
  }
  return value.role === undefined && isObject(value.data) ? { type: value.type, ...value.data } : value;
}

/** The usage of a response. Anthropic reports cached tokens on top of the input; the others, as part of it. */
export function usageOfResponse(response: JsonObject): Usage | undefined {
  const usage = objectOf(response.usage ?? response.usage_metadata);
  const input = amountOf(usage.prompt_tokens ?? usage.request_tokens);
  const uncached = amountOf(usage.input_tokens);
  const cached = (amountOf(usage.cache_read_input_tokens) ?? 0) + (amountOf(usage.cache_creation_input_tokens) ?? 0);
  return usageOf(
    input ?? (uncached === undefined ? undefined : uncached + cached),
    usage.completion_tokens ?? usage.output_tokens ?? usage.response_tokens,
    usage.cost ?? response.cost,
  );
}

/** The messages in a span's attribute: a list of them, one of them, or either as JSON text. */
export function messagesIn(value: Json | undefined, defaultRole: Message["role"]): Message[] {
  const list = decoded(value);
  const items = Array.isArray(list) ? list : list === undefined ? [] : [list];
  return withParts(items).map((item) => readMessage(isObject(item) ? item : { content: item }, defaultRole)!);
}

/** One reply out of the several messages that a model call may be recorded as. */
export function replyIn(value: Json | undefined): Message | undefined {
  const messages = messagesIn(value, "assistant").filter(({ role }) => role === "assistant");
  const unread = messages.find((message) => message.unread)?.unread;
  if (unread) throw notUnderstood("a model's reply", unread);
  const text = messages.findLast((message) => message.text)?.text;
  const calls = messages.flatMap((message) => message.calls);
  return text || calls.length > 0 ? { role: "assistant", text, calls, results: [] } : undefined;
}
