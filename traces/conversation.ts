import { isObject, type Json, type JsonObject } from "../base/model/json.ts";
import { type Step, totalUsage } from "../base/model/sample.ts";
import { clip } from "../base/model/text.ts";
import { readMessage } from "./messages.ts";
import { OpenCalls } from "./open_calls.ts";
import { withParts } from "./parts.ts";
import { notUnderstood } from "./tool_signs.ts";
import type { Call, Message, Trace } from "./types.ts";
import { nameOf, objectsIn, withoutGaps } from "./values.ts";

/** The trace of a list of messages: each turn of the assistant is a model call, followed by the tools it called. */
export function traceOfConversation(id: string, items: Json[], model?: string): Trace {
  const steps: Step[] = [];
  const open = new OpenCalls();
  const asked: { input: string; at: number }[] = [];
  let output: string | undefined;
  let turn: Step | undefined;
  let turnId: string | undefined;
  for (const [index, item] of withParts(items).entries()) {
    if (!isObject(item)) throw new Error(`message ${index + 1} is not an object`);
    if (isNotTheAgents(item, index)) continue;
    const message = readKnownMessage(item, index);
    if (message.role === "user" && message.text) asked.push({ input: message.text, at: steps.length });
    if (message.role !== "assistant") turn = undefined;
    else {
      // One response may be logged as several items in a row, which have no usage of their own, or repeat it and the id.
      if (turn && item.type !== undefined && (!message.usage || (message.id && message.id === turnId))) {
        if (message.usage) turn.usage = message.usage;
        if (message.text) turn.output = (turn.output ?? "") + message.text;
      } else {
        const { text, usage } = message;
        steps.push(turn = withoutGaps<Step>({ type: "model", model: message.model ?? model, output: text, usage }));
      }
      turnId = message.id;
      output = turn.output as string | undefined ?? output;
    }
    const calls = message.calls.map((call) => ({ id: call.id, step: toolStep(call) }));
    for (const { step } of calls) steps.push(step);
    open.addTurn(calls);
    for (const result of message.results) {
      if (open.answer(result)) continue;
      // The request was trimmed from the history, but the tool ran.
      if (!result.name) throw new Error(`message ${index + 1} holds the result of a call that is not in the file`);
      steps.push(toolStep(result));
    }
  }
  const models = steps.filter(({ type }) => type === "model");
  if (models.length === 0) throw new Error("the conversation holds no message of the assistant");
  const turns = asked.length < 2 ? undefined : asked.map(({ input, at }, index) => ({
    input,
    tools: steps.slice(at, asked[index + 1]?.at).flatMap(({ name }) => name ?? []),
  }));
  return finished({ id, input: asked[0]?.input, output: output ?? "", steps, turns, usage: totalUsage(models) });
}

/** tau2 records its simulated user's tool calls and results, and opens with a greeting that no model wrote. */
function isNotTheAgents(item: JsonObject, index: number): boolean {
  return item.requestor === "user" || (item.role === "user" && objectsIn(item.tool_calls).length > 0) ||
    (index === 0 && item.role === "assistant" && item.usage === null && !item.tool_calls);
}

function readKnownMessage(item: JsonObject, index: number): Message {
  const message = readMessage(item, item.role === undefined && item.type !== undefined ? "other" : undefined);
  if (message?.unread) throw notUnderstood(`message ${index + 1}`, message.unread);
  if (message) return message;
  const role = nameOf(item.role);
  throw new Error(`message ${index + 1} has ${role ? `the unknown role "${clip(role, 40)}"` : "no role"}`);
}

export function toolStep({ name, args, result }: Call): Step {
  return withoutGaps<Step>({ type: "tool", name, input: args, output: result });
}

/** Ends the steps with the answer, where there is one. */
export function finished(trace: Trace): Trace {
  if (trace.output !== undefined) trace.steps.push({ type: "final", output: trace.output });
  return withoutGaps(trace);
}
