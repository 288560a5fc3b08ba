import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import type { CallStatus } from "../base/model/sample.ts";
import { unreadIn } from "./tool_signs.ts";
import type { Call, Message } from "./types.ts";
import { decoded, nameOf, objectOf, objectsIn } from "./values.ts";

export const CALL_TYPE = /tool_use$|[_-]call$|^mcp_approval_request$/;
export const RESULT_TYPE =
  /tool[_-](result|return|error)$|_call_(output|response|result)$|^tool_search_output$|^mcp_approval_response$/;
/** Tools that the service runs itself. */
const HOSTED_TYPE = /^(server|mcp)_tool_use$|^(web_search|file_search|code_interpreter|image_generation|mcp)_call$/;
const GEMINI_CODE = "code_execution";
const TEXT_TYPE = /^((in|out)put_)?text$|^refusal$|^user-prompt$/;
const PART_KEYS = /text$|^tool|^function|^image|^document|^thinking|^reasoning/;

/** Adds one part of a message's content: text, a tool call or a result. */
export function addPart(message: Message, part: Json | undefined): void {
  if (typeof part === "string" && part !== "") message.text = (message.text ?? "") + part;
  if (!isObject(part)) return;
  const type = nameOf(part.type ?? part.part_kind) ?? "text";
  const call = callIn(part, type);
  const result = call ? undefined : resultIn(part, type);
  const text = TEXT_TYPE.test(type) ? part.text ?? part.content ?? part.refusal : undefined;
  if (call) message.calls.push(call);
  else if (result) message.results.push(result);
  else if (typeof text === "string") addPart(message, part.thought === true ? undefined : text);
  else if (type === "user-prompt" && Array.isArray(text)) text.forEach((piece) => addPart(message, piece));
  else message.unread ??= unreadIn(part);
}

function callIn(part: JsonObject, type: string): Call | undefined {
  // Vercel's UI messages hold a call with its result, and name the tool in the type.
  if (part.state !== undefined && /^tool-|^dynamic-tool$/.test(type)) {
    return readCall({ name: part.toolName ?? type.slice("tool-".length), ...part });
  }
  if (CALL_TYPE.test(type)) return readCall(part);
  const code = part.executable_code ?? part.executableCode;
  if (isObject(code)) return { name: GEMINI_CODE, args: code, hosted: true };
  const inner = part.function_call ?? part.functionCall ?? part.toolUse ?? part.toolInvocation;
  return isObject(inner) ? readCall(inner) : undefined;
}

function resultIn(part: JsonObject, type: string): Call | undefined {
  if (type === "mcp_approval_response") return { id: callId(part), status: part.approve ? undefined : "rejected" };
  const gemini = part.function_response ?? part.functionResponse;
  if (isObject(gemini)) return { id: callId(gemini), name: toolName(gemini), result: geminiResult(gemini.response) };
  const ran = part.code_execution_result ?? part.codeExecutionResult;
  if (isObject(ran)) {
    return { name: GEMINI_CODE, result: ran.output ?? "", status: ran.outcome === "OUTCOME_OK" ? "ok" : "error" };
  }
  const bedrock = part.toolResult;
  if (isObject(bedrock)) {
    return { id: callId(bedrock), result: bedrockResult(bedrock.content), status: markOn(bedrock) };
  }
  if (!RESULT_TYPE.test(type) && !(type === "retry-prompt" && part.tool_name)) return undefined;
  const result = part.content ?? part.output ?? part.response ?? part.result ?? part.error ?? part.tools ?? null;
  return { id: callId(part), name: toolName(part), result, status: markOn(part) };
}

/** Gemini takes only objects, so its frameworks put any other result under `result` or `output`. */
export function geminiResult(response: Json | undefined): Json | undefined {
  const [key, ...others] = Object.keys(objectOf(response));
  return others.length === 0 && (key === "result" || key === "output") ? objectOf(response)[key] : response;
}

function bedrockResult(content: Json | undefined): Json | undefined {
  const [block, ...others] = objectsIn(content);
  return block && others.length === 0 ? block.json ?? block.text ?? content : content;
}

/** What a result, or a call that holds its result, says of how it ended. */
export function markOn(part: JsonObject): CallStatus | undefined {
  const words = [part.status, part.state, part.outcome, part.type, part.part_kind];
  if (words.includes("denied") || words.includes("output-denied")) return "rejected";
  const failed = ["error", "failed", "output-error", "tool-error", "retry-prompt"].some((word) => words.includes(word));
  const flagged = [part.is_error, part.isError, part.error].some((flag) => flag && flag !== "false");
  return failed || flagged ? "error" : undefined;
}

export function readCall(call: JsonObject): Call {
  const type = nameOf(call.type) ?? "";
  const inner = [call.function, call.custom].find(isObject) ?? call;
  // A tool that is built into the service, like `web_search_call`, is named by its type.
  const builtIn = /^(?!function_|tool_call|custom_|mcp_)(.+)_call$/.exec(type)?.[1];
  const args =
    decoded(inner.arguments ?? inner.input ?? inner.args ?? inner.parameters ?? inner.action ?? inner.operation) ??
      (builtIn ? looseArguments(call) : undefined);
  const hosted = HOSTED_TYPE.test(type);
  return {
    id: callId(call),
    name: toolName(inner) ?? builtIn,
    args: args === "" ? {} : args,
    result: call.output ?? call.outputs ?? call.result ?? call.results ?? call.errorText ?? call.error ?? undefined,
    status: markOn(call) ?? (hosted && call.status === "completed" ? "ok" : undefined),
    hosted,
  };
}

/** Some built-in tools have their arguments beside the call's own fields. */
function looseArguments(call: JsonObject): JsonObject | undefined {
  const given = Object.entries(call).filter(([key]) => key === "code" || key === "queries" || key === "actions");
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function toolName(part: JsonObject): string | undefined {
  return nameOf(part.name ?? part.toolName ?? part.tool_name ?? part.function_name ?? part.function);
}

export function callId(part: JsonObject): string | undefined {
  const listed = Array.isArray(part.tool_call_ids) ? part.tool_call_ids[0] : undefined;
  return nameOf(
    part.call_id ?? part.callId ?? part.tool_use_id ?? part.toolUseId ?? part.tool_call_id ?? part.toolCallId ??
      part.tool_id ?? part.approval_request_id ?? listed ?? part.id,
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
