import { isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import { recordSession } from "../conversation.ts";
import { readMessage } from "../messages.ts";
import { reconcile } from "../reconcile.ts";
import type { Call, Message, Trace, TraceFile } from "../types.ts";
import { usageOfResponse } from "../usage.ts";
import { nameOf, objectOf, objectsIn } from "../values.ts";

/** ADK asks the user for a confirmation or a login through calls of its own, which no model made. */
const ADK_CALL = /^adk_request_/;
const AWAITS_CONFIRMATION = /^This tool call requires confirmation/;

/** Sessions of Google's Agent Development Kit, or the list of events that a run gives. */
export function adkEvents(items: Json[], name: string): TraceFile | undefined {
  const sessions = items.every(isEvent) ? [{ events: items } as JsonObject] : items.map(objectOf);
  if (!sessions.some(({ events }) => Array.isArray(events) && events.some(isEvent))) return undefined;
  return { format: "adk", traces: sessions.map(({ id, events }) => readEvents(nameOf(id) ?? name, objectsIn(events))) };
}

function isEvent(item: Json): boolean {
  if (!isObject(item) || typeof item.author !== "string") return false;
  return (item.invocation_id ?? item.invocationId) !== undefined || isObject(item.actions);
}

function readEvents(id: string, all: JsonObject[]): Trace {
  // A streamed reply is given again as a whole.
  const events = all.filter((event) => event.partial !== true && (isObject(event.content) || errorIn(event)));
  const last = events.at(-1);
  return reconcile({ ...recordSession(id, events.flatMap(messageOf)), error: last && errorIn(last) });
}

function errorIn(event: JsonObject): string | undefined {
  const code = nameOf(event.error_code ?? event.errorCode);
  return code === "STOP" ? undefined : nameOf(event.error_message ?? event.errorMessage) ?? code;
}

function messageOf(event: JsonObject): Message[] {
  const { parts, role } = objectOf(event.content);
  const read = readMessage({ parts }, "other")!;
  const calls = read.calls.filter(isTheAgents);
  const results = read.results.filter(isTheAgents);
  const saysNothing = !read.text && !read.unread && calls.length + results.length === 0;
  const usage = usageOfResponse(event);
  if (saysNothing && !usage) return [];
  const isModel = event.author !== "user" && role !== "user" && (read.text || calls.length > 0 || usage);
  return [{
    ...read,
    role: isModel ? "assistant" : event.author === "user" ? "user" : "tool",
    calls,
    results,
    agent: nameOf(event.author),
    model: nameOf(event.model_version ?? event.modelVersion),
    usage,
  }];
}

function isTheAgents({ name = "", result }: Call): boolean {
  return !ADK_CALL.test(name) && !AWAITS_CONFIRMATION.test(nameOf(objectOf(result).error) ?? "");
}
