import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import { addPart, CALL_TYPE, callId, markOn, readCall, RESULT_TYPE, toolName, withParts } from "./parts.ts";
import { CUT_SHORT, unreadIn } from "./tool_signs.ts";
import type { Message } from "./types.ts";
import { usageOfResponse } from "./usage.ts";
import { decoded, isCutJson, nameOf, objectOf, objectsIn } from "./values.ts";

const ROLES = new Map<string, Message["role"]>([
  ...["assistant", "ai", "model", "agent", "bot"].map((name) => [name, "assistant"] as const),
  ...["user", "human"].map((name) => [name, "user"] as const),
  ...["tool", "function"].map((name) => [name, "tool"] as const),
  ...["system", "developer"].map((name) => [name, "system"] as const),
]);

/** Pydantic AI's messages have a kind, and no role. */
const KINDS = new Map<unknown, Message["role"]>([["request", "user"], ["response", "assistant"]]);

/** Reads a message or a response as OpenAI, Anthropic, Gemini, Bedrock, Vercel, LangChain and others spell it. */
export function readMessage(value: JsonObject, defaultRole?: Message["role"]): Message | undefined {
  const item = withCallsListed(unwrapped(value));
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
    finish: finishOf(objectsIn(value.choices)[0] ?? item) ?? finishOf(objectOf(item.response_metadata)),
  };
  const content = itemRole ? [item] : item.parts ?? item.content;
  for (const part of Array.isArray(content) ? content : [content]) addPart(message, part);
  addPart(message, item.refusal);
  // What a model says while it works is no part of its answer.
  if (item.phase === "commentary") message.text = undefined;
  // LangChain and Vercel list a call both as a part and beside the parts.
  const asParts = new Set(message.calls.map(({ id }) => id));
  for (const call of listedCalls(item).map(readCall)) if (!call.id || !asParts.has(call.id)) message.calls.push(call);
  if (role === "tool" && message.results.length + message.calls.length === 0) {
    message.results.push({
      id: callId(item),
      name: toolName(item),
      result: message.text ?? content,
      status: markOn(item),
    });
    // What a tool returned is data, whatever it looks like.
    message.unread = undefined;
  }
  // Beside a call that was read, the vendor's raw form of it is often kept too.
  if (message.calls.length + message.results.length === 0) message.unread ??= unreadIn(item, /^(content|parts)$/);
  if (isCutJson(decoded(item.tool_calls))) message.unread = CUT_SHORT;
  message.usage = usageOfResponse(value) ?? usageOfResponse(item);
  return message;
}

/** Koog writes a message's calls as JSON text in its content. */
function withCallsListed(item: JsonObject): JsonObject {
  const holdsCalls = typeof item.content === "string" && item.content.startsWith('[{"function":{"name":');
  return holdsCalls && item.tool_call_id === undefined ? { ...item, content: null, tool_calls: item.content } : item;
}

function finishOf(holder: JsonObject): string | undefined {
  return nameOf(holder.finish_reason ?? holder.stop_reason ?? holder.finishReason ?? holder.stopReason);
}

function listedCalls(item: JsonObject): JsonObject[] {
  const raw = objectOf(item.additional_kwargs);
  const lists = [item.tool_calls, item.toolCalls, item.toolInvocations, item.function_call, item.invalid_tool_calls];
  const inLists = (all: Json[]): JsonObject[] =>
    all.some(Boolean) ? objectsIn(all.flatMap((list) => decoded(list) ?? [])) : [];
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

/** The messages in a span's attribute: a list of them, one of them, or either as JSON text. */
export function messagesIn(value: Json | undefined, defaultRole: Message["role"]): Message[] {
  const list = decoded(value);
  if (list === undefined) return [];
  if (isCutJson(list)) return [{ role: defaultRole, calls: [], results: [], unread: CUT_SHORT }];
  const items = Array.isArray(list) ? list : [list];
  return withParts(items).map((item) => readMessage(isObject(item) ? item : { content: item }, defaultRole)!);
}

/** The messages since the user last spoke. Those before are of earlier runs, or are examples. */
export function sinceUser(messages: Message[]): Message[] {
  const spoke = messages.findLastIndex(({ role, text, results }) => role === "user" && text && results.length === 0);
  return messages.slice(spoke + 1);
}

/** One reply out of the several messages that a model call may be recorded as, or out of a whole response. */
export function replyIn(written: Json | undefined): Message | undefined {
  const value = decoded(written);
  if (value === undefined) return undefined;
  const response = objectOf(value);
  const isBareCall = (item: Json): boolean => {
    const { role, type, toolName, function: called } = objectOf(item);
    return role === undefined && (isObject(called) || (toolName !== undefined && type === undefined));
  };
  const listsCalls = Array.isArray(value) && value.length > 0 && value.every(isBareCall);
  const listed = response.object === "response" ? response.output : listsCalls ? { tool_calls: value } : value;
  const sources = sinceUser(messagesIn(listed, "assistant"));
  const reply: Message = { role: "assistant", calls: [], results: [], sources };
  for (const { role, text, calls, results, unread, finish } of sources) {
    if (role !== "assistant") continue;
    reply.calls = reply.calls.concat(calls);
    reply.results = reply.results.concat(results);
    reply.text = text ?? reply.text;
    reply.finish = finish ?? reply.finish;
    reply.unread ??= unread;
  }
  const saysTools = /tool/.test(reply.finish ?? "");
  return reply.text || reply.calls.length > 0 || reply.unread || saysTools ? reply : undefined;
}
