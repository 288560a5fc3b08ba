import { isObject, type Json, type JsonObject } from "../../base/json.ts";
import { type Step, sumUsage } from "../../base/sample.ts";
import { clip } from "../../base/text.ts";
import { readMessage } from "./messages.ts";
import type { Call, Message, Trace } from "./types.ts";
import { nameOf, withoutGaps } from "./values.ts";

/** The trace of a list of messages: each turn of the assistant is a model call, followed by the tools it called. */
export function traceOfConversation(id: string, items: Json[], model?: string): Trace {
  const steps: Step[] = [];
  const unanswered = new Map<string | undefined, Step[]>();
  let input: string | undefined;
  let output: string | undefined;
  let turn: Step | undefined;
  let turnId: string | undefined;
  for (const [index, item] of items.entries()) {
    if (!isObject(item)) throw new Error(`message ${index + 1} is not an object`);
    if (isNotTheAgents(item, index)) continue;
    const message = readKnownMessage(item, index);
    if (message.role === "user") input ??= message.text;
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
      const waiting = message.calls.map((call) => ({ id: call.id, step: toolStep(call) }));
      for (const { step } of waiting) steps.push(step);
      // Ids repeat: a result goes to the latest turn that has an unanswered call of its id, and there to the first.
      for (const { id, step } of waiting.reverse()) unanswered.getOrInsert(id, []).push(step);
    }
    for (const { id, result } of message.results) {
      const step = unanswered.get(id)?.pop();
      if (step && result !== undefined) step.output = result;
    }
  }
  if (steps.length === 0) throw new Error("the conversation holds no message of the assistant");
  return finished({ id, input, output: output ?? "", steps, usage: sumUsage(steps.map((step) => step.usage)) });
}

/** tau2 records its simulated user's tool results, and opens with a greeting that no model wrote. */
function isNotTheAgents(item: JsonObject, index: number): boolean {
  return item.requestor === "user" ||
    (index === 0 && item.role === "assistant" && item.usage === null && !item.tool_calls);
}

function readKnownMessage(item: JsonObject, index: number): Message {
  const message = readMessage(item, item.role === undefined && item.type !== undefined ? "other" : undefined);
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
