import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import { toolSignIn } from "./tool_signs.ts";
import type { Call, Message } from "./types.ts";
import { decoded, nameOf, objectOf } from "./values.ts";

export const CALL_TYPE = /tool_use$|[_-]call$/;
export const RESULT_TYPE = /tool[_-](result|return|error)$|_call_(output|response|result)$/;
const TEXT_TYPE = /^((in|out)put_)?text$|^refusal$|^user-prompt$/;
const PART_KEYS = /text$|^tool|^function|^image|^document|^thinking|^reasoning/;

/** Adds one part of a message's content: text, a tool call or a result. */
export function addPart(message: Message, part: Json | undefined): void {
  if (typeof part === "string" && part !== "") message.text = (message.text ?? "") + part;
  if (!isObject(part)) return;
  const type = nameOf(part.type ?? part.part_kind) ?? "text";
  // Vercel's UI messages hold a call with its result, and name the tool in the type.
  const shown = part.state !== undefined && /^tool-|^dynamic-tool$/.test(type);
  const call = shown
    ? { name: part.toolName ?? type.slice("tool-".length), ...part }
    : CALL_TYPE.test(type)
    ? part
    : part.function_call ?? part.functionCall ?? part.toolUse ?? part.toolInvocation;
  const isResult = RESULT_TYPE.test(type) || (type === "retry-prompt" && part.tool_name);
  const result = isResult ? part : part.function_response ?? part.functionResponse ?? part.toolResult;
  const text = TEXT_TYPE.test(type) ? part.text ?? part.content ?? part.refusal : undefined;
  if (isObject(call)) message.calls.push(readCall(call));
  else if (isObject(result)) {
    const value = result.content ?? result.output ?? result.response ?? result.result ?? result.error;
    message.results.push({ id: callId(result), name: toolName(result), result: value });
  } else if (typeof text === "string") addPart(message, part.thought === true ? undefined : text);
  else if (type === "user-prompt" && Array.isArray(text)) { for (const piece of text) addPart(message, piece); }
  else message.unread ??= toolSignIn(part);
}

export function readCall(call: JsonObject): Call {
  const inner = objectOf(call.function ?? call.custom ?? call);
  // A tool that the service runs itself, like `web_search_call`, is named by its type.
  const builtIn = /^(?!function_|tool_|custom_|mcp_)(.+)_call$/.exec(nameOf(call.type) ?? "")?.[1];
  const args = decoded(inner.arguments ?? inner.input ?? inner.args ?? inner.action);
  const result = call.output ?? call.result ?? call.errorText ?? undefined;
  return { id: callId(call), name: toolName(inner) ?? builtIn, args: args === "" ? {} : args, result };
}

export function toolName(part: JsonObject): string | undefined {
  return nameOf(part.name ?? part.toolName ?? part.tool_name);
}

export function callId(part: JsonObject): string | undefined {
  const listed = Array.isArray(part.tool_call_ids) ? part.tool_call_ids[0] : undefined;
  return nameOf(
    part.call_id ?? part.callId ?? part.tool_use_id ?? part.toolUseId ?? part.tool_call_id ?? part.toolCallId ??
      listed ?? part.id,
  );
}

/** Content that an exporter turned into JSON text, as its list of parts again. Other text stays text. */
export function partsIn(content: Json | undefined): Json {
  const parts = decoded(content);
  const isPart = (part: Json): boolean => isObject(part) && PART_KEYS.test(nameOf(part.type) ?? Object.keys(part)[0]);
  return Array.isArray(parts) && parts.length > 0 && parts.every(isPart) ? parts : content ?? null;
}

/** An answer may itself be JSON, so contents are taken for lists of parts only if one of them holds a tool call. */
export function withParts(items: Json[]): Json[] {
  const holdsCall = (item: Json): boolean =>
    isObject(item) && typeof item.content === "string" && item.content[0] === "[" &&
    /"(tool|function)[_-]?(use|call)"/i.test(item.content) && Array.isArray(partsIn(item.content));
  if (!items.some(holdsCall)) return items;
  return items.map((item) => isObject(item) ? { ...item, content: partsIn(item.content) } : item);
}
