import { isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import { sumUsage, type Usage } from "../../base/model/sample.ts";
import { recordSession } from "../conversation.ts";
import { readMessage } from "../messages.ts";
import { reconcile } from "../reconcile.ts";
import { SUB_AGENT } from "../tool_signs.ts";
import type { Call, Message, Trace, TraceFile } from "../types.ts";
import { usageOfResponse } from "../usage.ts";
import { decoded, nameOf, objectOf, objectsIn, sessionsIn } from "../values.ts";

/** What Codex itself tells the model under the user's role. */
const CONTEXT = /^\s*(<([a-z]+(_[a-z]+)+|skill)>|# AGENTS\.md instructions)/;
const REJECTED = /^((exec command|patch) rejected\b|rejected by user|user (rejected|cancelled) MCP tool call)/;
const FAILED = /^(aborted\b|failed (to|in)\b|execution error|unsupported call|\w+ (verification )?failed\b)/;
/** The lines that Codex puts before a command's output. */
const HEADER =
  /^((?:(?:Chunk ID:|Exit code:|Wall time:|Process |Original token count:|Total output lines:).*\n)+)Output:\n?/;
/** Events that report on a call, which a script may have made without the model asking for it. */
const CALL_ENDED = /^(mcp_tool_call|patch_apply|exec_command)_end$/;

/** The rollout files that Codex keeps of its sessions. */
export function codex(items: Json[], name: string): TraceFile | undefined {
  const isRollout = (line: Json): boolean =>
    isObject(line) && (line.record_type === "state" || (line.type === "response_item" && isObject(line.payload)));
  if (!items.some(isRollout)) return undefined;
  const sessions = sessionsIn(objectsIn(items), ({ type }) => type === "session_meta");
  return { format: "codex", traces: sessions.map((lines) => readRollout(lines, name)) };
}

function readRollout(lines: JsonObject[], name: string): Trace {
  const messages: Message[] = [];
  const events: JsonObject[] = [];
  let model: string | undefined;
  let error: string | undefined;
  for (const line of lines) {
    // Early versions wrote the items bare.
    const { type, payload } = line.payload ? line : { type: line.type && "response_item", payload: line };
    const item = objectOf(payload);
    if (type === "turn_context") model = nameOf(item.model);
    else if (type === "event_msg") {
      events.push(item);
      if (item.type === "error") error = nameOf(item.message);
      if (item.type === "task_complete") error = nameOf(objectOf(item.error).message) ?? error;
    } else if (type === "response_item") {
      const message = { ...messageOf(item), model, continues: messages.at(-1)?.role === "assistant" };
      if (message.role === "assistant") error = undefined;
      messages.push(message);
    }
  }
  const id = nameOf(objectOf(lines[0].payload ?? lines[0]).id) ?? name;
  const recording = recordSession(id, messages);
  const asked = new Set(messages.flatMap(({ calls }) => calls.map((call) => call.id)));
  if (events.some(({ type, call_id }) => CALL_ENDED.test(nameOf(type) ?? "") && !asked.has(nameOf(call_id)))) {
    recording.unknown = { calls: "a tool ran that no item of the model asks for", ...recording.unknown };
  }
  return reconcile({ ...recording, error, total: usageIn(events) });
}

function messageOf(item: JsonObject): Message {
  const message = readMessage(item, "other")!;
  if (message.role === "user" && CONTEXT.test(message.text ?? "")) message.role = "system";
  if (message.calls.some(({ name }) => name === "spawn_agent")) message.unread = SUB_AGENT;
  return { ...message, results: message.results.map(plainResult) };
}

function plainResult(call: Call): Call {
  const { output, metadata, content, success } = objectOf(decoded(call.result));
  const exitCode = objectOf(metadata).exit_code;
  if (exitCode !== undefined) return { ...call, result: output, status: exitCode === 0 ? "ok" : "error" };
  const text = success === undefined ? call.result : content;
  if (typeof text !== "string") return call;
  const header = HEADER.exec(text);
  const failed = success === false || (header ? /code:? -?[1-9]/.test(header[1]) : FAILED.test(text));
  const status = REJECTED.test(text) ? "rejected" : failed ? "error" : undefined;
  return { ...call, result: text.slice(header?.[0].length), status };
}

/** The figures of a call are repeated until the next one, and the running total starts again when a session resumes. */
function usageIn(events: JsonObject[]): Usage | undefined {
  const usages: (Usage | undefined)[] = [];
  let counted: Json | undefined;
  for (const { type, info } of events) {
    const { total_token_usage, last_token_usage } = objectOf(info);
    const total = objectOf(total_token_usage).total_tokens;
    if (type !== "token_count" || total === undefined || total === counted) continue;
    counted = total;
    usages.push(usageOfResponse({ usage: last_token_usage }));
  }
  return sumUsage(usages);
}
