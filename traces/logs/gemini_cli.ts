import type { Json, JsonObject } from "../../base/model/json.ts";
import type { CallStatus } from "../../base/model/sample.ts";
import { recordSession, resultsMessage } from "../conversation.ts";
import { readMessage } from "../messages.ts";
import { reconcile } from "../reconcile.ts";
import { SUB_AGENT } from "../tool_signs.ts";
import type { Call, Message, Trace, TraceFile } from "../types.ts";
import { sumOf, usageOf } from "../usage.ts";
import { nameOf, objectOf, objectsIn, sessionsIn } from "../values.ts";

const STATUSES = new Map<unknown, CallStatus>([["success", "ok"], ["error", "error"], ["cancelled", "rejected"]]);

/** The chats that Gemini CLI records: one object, or in later versions an opening line and a line for each update. */
export function geminiCli(items: Json[], name: string): TraceFile | undefined {
  const isOpening = (line: JsonObject): boolean => line.sessionId !== undefined && line.projectHash !== undefined;
  if (!isOpening(objectOf(items[0]))) return undefined;
  const lines = objectsIn(items).flatMap((line) => [line, ...objectsIn(line.messages ?? objectOf(line.$set).messages)]);
  return { format: "gemini-cli", traces: sessionsIn(lines, isOpening).map((session) => readSession(session, name)) };
}

function readSession(lines: JsonObject[], name: string): Trace {
  // A message is written again as it grows. One that the user rewound stays, since its calls were made.
  const latest = new Map<unknown, JsonObject>();
  for (const line of lines) {
    if (line.type !== "user" && line.type !== "gemini" && line.type !== "error") continue;
    latest.set(line.id ?? line, { ...latest.get(line.id), ...line });
  }
  const records = [...latest.values()];
  const last = records.at(-1);
  const error = last?.type === "error" ? contentOf(last, "other").text ?? "the session ends in an error" : undefined;
  return reconcile({ ...recordSession(nameOf(lines[0].sessionId) ?? name, records.flatMap(messagesOf)), error });
}

function messagesOf(record: JsonObject): Message[] {
  if (record.type !== "gemini") return record.type === "user" ? [userMessage(record)] : [];
  const { input, tool, output, thoughts } = objectOf(record.tokens);
  const usage = usageOf({ input: sumOf(input, tool), output: sumOf(output, thoughts) });
  const message = { ...contentOf(record, "assistant"), model: nameOf(record.model), usage };
  const listed = objectsIn(record.toolCalls);
  if (listed.length === 0) return [message];
  const unread = listed.some(({ agentId }) => agentId) ? SUB_AGENT : message.unread;
  return [{ ...message, calls: listed.map(callOf), unread }, resultsMessage([])];
}

/** Later versions open with a description of the workspace, under the user's role. */
function userMessage(record: JsonObject): Message {
  const message = contentOf(record, "user");
  return message.text?.startsWith("<session_context>") ? { ...message, role: "system" } : message;
}

function contentOf({ content }: JsonObject, role: Message["role"]): Message {
  return readMessage({ content }, role)!;
}

function callOf({ id, name, args, result, status }: JsonObject): Call {
  const { results, text } = contentOf({ content: result }, "other");
  return { id: nameOf(id), name: nameOf(name), args, result: results[0]?.result ?? text, status: STATUSES.get(status) };
}
