import { canonicalJson, isObject, type Json, type JsonObject } from "../base/model/json.ts";
import { clip } from "../base/model/text.ts";
import { readMessage } from "./messages.ts";
import { withParts } from "./parts.ts";
import { SUB_AGENT } from "./tool_signs.ts";
import type { Call, Message } from "./types.ts";
import { nameOf, objectOf, objectsIn } from "./values.ts";

/** Reads a logged list of messages, in which one response may stand as several items. */
export function readMessageList(items: Json[]): Message[] {
  const messages: Message[] = [];
  /** The assistant's last message since the user spoke, and the calls of the response that it is part of. */
  let previous: Message | undefined;
  const asked = new Set<string>();
  const approvals = approvalsThatRan(items);
  const hasSidechain = objectsIn(items).some((item) => item.isSidechain === true);
  for (const [index, item] of withParts(items).entries()) {
    if (!isObject(item)) throw new Error(`message ${index + 1} is not an object`);
    if (isNotTheAgents(item, index) || approvals.has(item)) continue;
    for (const piece of splitAtSteps(item)) {
      const message = readKnownMessage(piece, index);
      if (message.role === "user" && message.text) previous = undefined;
      if (message.role === "assistant") {
        message.continues = item.type !== undefined && continues(message, previous, messages.at(-1));
        if (!message.continues) asked.clear();
        message.calls = message.calls.filter((call) => !call.id || !asked.has(identityOf(call)));
        for (const call of message.calls) asked.add(identityOf(call));
        previous = message;
      }
      if (!hasSidechain && objectOf(item.toolUseResult).totalToolUseCount) message.unread = SUB_AGENT;
      messages.push(message);
    }
  }
  if (!messages.some(({ role }) => role === "assistant")) {
    throw new Error("the conversation holds no message of the assistant");
  }
  return messages;
}

/** The items of one response have no usage of their own, or they repeat it and the id, even around a tool's result. */
function continues(message: Message, previous: Message | undefined, last: Message | undefined): boolean {
  if (!previous) return false;
  const { id, usage } = message;
  if (!usage) return previous === last;
  const isSameRequest = previous === last || usage.input_tokens === previous.usage?.input_tokens;
  return id !== undefined && id === previous.id && isSameRequest;
}

function identityOf({ id, name, args }: Call): string {
  return canonicalJson([id, name, args]);
}

/** In the Responses API, an approved call stands twice: as the request with its answer, and as the call that ran. */
function approvalsThatRan(items: Json[]): Set<Json> {
  const all = objectsIn(items);
  const ids = new Set(all.flatMap((item) => item.type === "mcp_call" && item.approval_request_id || []));
  return new Set(all.filter((item) => item.type !== "mcp_call" && ids.has(item.approval_request_id ?? item.id)));
}

/** tau2 records its simulated user's tool calls and results, and opens with a greeting that no model wrote. */
function isNotTheAgents(item: JsonObject, index: number): boolean {
  return item.requestor === "user" || (item.role === "user" && objectsIn(item.tool_calls).length > 0) ||
    (index === 0 && item.role === "assistant" && item.usage === null && !item.tool_calls);
}

/** One of Vercel's UI messages holds a whole run, with a mark where each model call starts. */
function splitAtSteps(item: JsonObject): JsonObject[] {
  const isMark = (part: Json): boolean => objectOf(part).type === "step-start";
  if (!Array.isArray(item.parts) || !item.parts.some(isMark)) return [item];
  const steps: Json[][] = [[]];
  for (const part of item.parts) {
    if (isMark(part)) steps.push([]);
    else steps.at(-1)!.push(part);
  }
  return steps.filter((parts) => parts.length > 0).map((parts) => ({ role: item.role, parts }));
}

function readKnownMessage(item: JsonObject, index: number): Message {
  const message = readMessage(item, item.role === undefined && item.type !== undefined ? "other" : undefined);
  if (!message) {
    const role = nameOf(item.role);
    throw new Error(`message ${index + 1} has ${role ? `the unknown role "${clip(role, 40)}"` : "no role"}`);
  }
  // Claude Code logs its own notes, and what it tells a sub-agent, under the user's role.
  const isNotAPerson = item.isMeta === true || (item.isSidechain === true && index > 0);
  if (message.role === "user" && isNotAPerson) message.text = undefined;
  return message;
}
