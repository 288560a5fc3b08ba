import type { Unknown } from "../base/model/sample.ts";
import { allOffered } from "./offered.ts";
import { OpenCalls } from "./open_calls.ts";
import type { Call, Message, ModelEvent, Recording, RunEvent } from "./types.ts";

/** How tau-bench and tau2 close a conversation that is over: with a mark of the simulated user, or with a handover. */
export const CLOSING_MARK = /###(STOP|TRANSFER|OUT-OF-SCOPE)###/;
const CLOSING_TOOL = "transfer_to_human_agents";

/** What a list of messages records: each message of the assistant is a model call, followed by the tools it called. */
export function recordConversation(id: string, messages: Message[], defaultModel?: string): Recording {
  const events: RunEvent[] = [];
  const unknown: Unknown = {};
  const open = new OpenCalls();
  let model: ModelEvent | undefined;
  for (const [index, message] of messages.entries()) {
    const { role, text, calls, results, unread } = message;
    if (unread) unknown.calls ??= `message ${index + 1} ${unread}`;
    if (role === "user" && text) events.push({ type: "user", text });
    if (role === "assistant") {
      if (!model || !message.continues) events.push(model = { type: "model" });
      addTo(model, message, defaultModel);
    }
    for (const call of calls) {
      events.push({ type: "tool", call, turn: call.hosted || role !== "assistant" ? call : model });
    }
    open.addTurn(calls);
    for (const result of results) {
      if (open.answer(result)) continue;
      // The request was trimmed from the history, but the tool ran.
      if (result.name) events.push({ type: "tool", call: result, lacksArguments: true });
      else unknown.calls ??= `message ${index + 1} holds the result of a call that is not in the file`;
    }
  }
  const input = events.find((event) => event.type === "user")?.text;
  const { output, why } = answerOf(messages, events);
  if (why) unknown.output = why;
  return { id, input, output, events, unknown, offered: allOffered([], messages) };
}

/** Likewise for the log of an agent that runs its own tools, and so has not finished until it says something. */
export function recordSession(id: string, messages: Message[], defaultModel?: string): Recording {
  const recording = recordConversation(id, messages, defaultModel);
  return recording.output === "" ? { ...recording, output: undefined } : recording;
}

/** With an answer that the file gives apart from its messages. */
export function withAnswer(recording: Recording, output: string): Recording {
  const { output: _, ...unknown } = recording.unknown ?? {};
  return { ...recording, output, unknown };
}

/** A message that holds only results. */
export function resultsMessage(results: Call[]): Message {
  return { role: "tool", calls: [], results };
}

function addTo(event: ModelEvent, message: Message, defaultModel: string | undefined): void {
  const said = (event.reply?.text ?? "") + (message.text ?? "");
  event.reply = { text: said || undefined };
  event.name ??= message.agent;
  event.model ??= message.model ?? defaultModel;
  event.usage = message.usage ?? event.usage;
  event.finish = message.finish ?? event.finish;
  event.hasCalls ||= message.calls.length > 0;
}

/** What the assistant said last is the answer only if nothing came after it that it had yet to answer. */
function answerOf(messages: Message[], events: RunEvent[]): { output?: string; why?: string } {
  const texts = events.filter((event) => event.type === "model").map(({ reply }) => reply?.text);
  const last = messages.findLast(({ role }) => role !== "system" && role !== "other");
  if (last?.role === "assistant") return { output: texts.at(-1) ?? "" };
  const endsOnResult = last?.role === "tool" || Boolean(last?.results.length);
  const isOver = endsOnResult
    ? events.findLast((event) => event.type === "tool")?.call.name === CLOSING_TOOL
    : CLOSING_MARK.test(last?.text ?? "");
  if (isOver) return { output: texts.findLast(Boolean) ?? "" };
  return { why: `the run ends on ${endsOnResult ? "a tool's result" : "the user's message"}, with no answer` };
}
