import { statusOfResult } from "../base/model/call_status.ts";
import { isObject, type Json, type JsonObject, tryExact } from "../base/model/json.ts";
import type { CallStatus, Step } from "../base/model/sample.ts";
import { pythonLiteral } from "./python_literal.ts";
import { objectOf } from "./values.ts";

/** What an envelope holds, and how it says that the call ended. */
interface Opened {
  value: Json;
  status?: CallStatus;
}

/** Each gives nothing for a value that is not its framework's envelope. */
const ENVELOPES: ((value: JsonObject) => Opened | undefined)[] = [
  langChainMessage,
  mcpResult,
  vercelOutput,
  functionResult,
  textPart,
];

/** Text is parsed only if it may be an envelope. */
const WORTH_PARSING = /^\s*[[{][^]*?"(type|content)"/;

/** A call's result without its framework's envelope, and its status. `marked` is what the source says of the call. */
export function readResult(recorded: Json | undefined, marked?: CallStatus): Pick<Step, "output" | "status"> {
  if (recorded === undefined) return { output: undefined, status: marked };
  // Python's frameworks may send a model the `repr` of a dict.
  const literal = typeof recorded === "string" && /^\[?\{'/.test(recorded) ? pythonLiteral(recorded) : undefined;
  if (literal !== undefined) return readResult(literal, marked);
  const isJsonText = typeof recorded === "string" && WORTH_PARSING.test(recorded);
  const value = isJsonText ? tryExact(recorded) ?? recorded : recorded;
  const opened = open(value);
  if (opened) return readResult(opened.value, worse(marked, opened.status));
  return { output: recorded, status: worse(marked, statusOfResult(value)) };
}

/** Of two marks on one call, the one that says more: sources often mark a rejection as an error too. */
export function worse(a: CallStatus | undefined, b: CallStatus | undefined): CallStatus | undefined {
  if (a === "rejected" || b === "rejected") return "rejected";
  return a === "error" ? a : b ?? a;
}

function open(value: Json): Opened | undefined {
  if (typeof value === "string") return printedLangChainMessage(value);
  if (Array.isArray(value)) return textParts(value);
  if (!isObject(value)) return undefined;
  for (const envelope of ENVELOPES) {
    const opened = envelope(value);
    if (opened) return opened;
  }
}

/** A ToolMessage, as it is or in one of LangChain's serialisations. */
function langChainMessage(value: JsonObject): Opened | undefined {
  const message = objectOf(value.lc ? value.kwargs : value.type === "tool" && value.data || value);
  if (message.tool_call_id === undefined || message.content === undefined) return undefined;
  return { value: message.content, status: message.status === "error" ? "error" : undefined };
}

function printedLangChainMessage(text: string): Opened | undefined {
  if (!text.startsWith("content=")) return undefined;
  const [, content, rest] = /^content=('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*") (.*\btool_call_id=.*)$/s.exec(text) ?? [];
  if (content === undefined) return undefined;
  return { value: pythonLiteral(content) ?? content, status: rest.includes("status='error'") ? "error" : undefined };
}

function mcpResult(value: JsonObject): Opened | undefined {
  const { content, structuredContent, isError = value.is_error } = value;
  if (!Array.isArray(content) || !content.every((part) => typeof objectOf(part).type === "string")) return undefined;
  if (!Object.keys(value).every((key) => /^(content|structured_?content|is_?error|_?meta)$/i.test(key))) {
    return undefined;
  }
  const status = isError === true ? "error" : undefined;
  return { value: content.length > 0 ? content : structuredContent ?? "", status };
}

function vercelOutput(output: JsonObject): Opened | undefined {
  const { type, value, reason } = output;
  if (type === "execution-denied") return { value: reason ?? "", status: "rejected" };
  if (value === undefined || Object.keys(output).some((key) => !/^(type|value|reason|providerOptions)$/.test(key))) {
    return undefined;
  }
  if (type === "error-text" || type === "error-json") return { value, status: "error" };
  return type === "text" || type === "json" || type === "content" ? { value } : undefined;
}

/** Microsoft's Agent Framework. */
function functionResult({ type, call_id, result, exception }: JsonObject): Opened | undefined {
  if (type !== "function_result" || call_id === undefined) return undefined;
  return { value: result ?? exception ?? null, status: exception ? "error" : undefined };
}

function textPart(part: JsonObject): Opened | undefined {
  const isText = part.type === "text" || part.type === "input_text" || part.type === "output_text";
  if (!isText || typeof part.text !== "string") return undefined;
  // A record with more fields is a tool's own data, like a chat message that it fetched.
  const hasOwnData = Object.keys(part).some((key) => !/^(type|text|annotations|_?meta|cache_control)$/.test(key));
  return hasOwnData ? undefined : { value: part.text };
}

function textParts(parts: Json[]): Opened | undefined {
  const texts = parts.map((part) => isObject(part) ? textPart(part)?.value : undefined);
  return texts.length > 0 && !texts.includes(undefined) ? { value: texts.join("\n") } : undefined;
}
