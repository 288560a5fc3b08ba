import { canonicalJson, isObject, type Json, type JsonObject, ownMember } from "../../base/model/json.ts";
import { mapJson } from "../../base/model/map_json.ts";
import { sumUsage, type Usage } from "../../base/model/sample.ts";
import { recordConversation, resultsMessage, withAnswer } from "../conversation.ts";
import { readMessage } from "../messages.ts";
import { allOffered, offeredOf } from "../offered.ts";
import { readCall } from "../parts.ts";
import { reconcile } from "../reconcile.ts";
import type { Call, Message, Trace, TraceFile } from "../types.ts";
import { sumOf, usageOf } from "../usage.ts";
import { amountOf, nameOf, objectOf, objectsIn, withoutGaps } from "../values.ts";

const ATTACHMENT = "attachment://";

/** A log of Inspect in JSON, with a trace for each sample and epoch, or such samples alone. */
export function inspect(items: Json[]): TraceFile | undefined {
  const isLog = (item: Json): boolean => isObject(item) && isObject(item.eval) && item.eval.task !== undefined;
  const isSample = (item: Json): boolean =>
    isObject(item) && item.epoch !== undefined && item.target !== undefined && Array.isArray(item.messages);
  if (items.length === 0 || !items.every((item) => isLog(item) || isSample(item))) return undefined;
  const samples = objectsIn(items).flatMap((item) => isLog(item) ? objectsIn(item.samples) : [item]);
  return { format: "inspect", traces: samples.map(readSample) };
}

function readSample(sample: JsonObject): Trace {
  const { id, epoch, target, scores, metadata } = sample;
  const attached = <T>(value: T): T =>
    mapJson(value, (leaf) => {
      const isLink = typeof leaf === "string" && leaf.startsWith(ATTACHMENT);
      return isLink ? ownMember(sample.attachments, leaf.slice(ATTACHMENT.length)) ?? leaf : leaf;
    });
  // Each model event repeats the whole conversation, which is not needed.
  const events = solverEvents(sample.events ?? objectOf(sample.transcript).events)
    .map(({ input: _input, call: _call, ...event }) => attached(event));
  const models = events.filter(({ event }) => event === "model");
  const conversation = objectsIn(attached(sample.messages)).map(messageOf);
  const name = (nameOf(id) ?? "?") + ((amountOf(epoch) ?? 1) > 1 ? `#${epoch}` : "");
  const recording = recordConversation(name, models.length > 0 ? merged(conversation, events) : conversation);
  recording.offered = allOffered([recording.offered, ...models.map(({ tools }) => offeredOf(undefined, tools))], []);
  // The sample's total includes what its scorers used.
  if (models.length === 0) recording.total = sumUsage(Object.values(objectOf(sample.model_usage)).map(usageIn));
  recording.error = isObject(sample.error) ? nameOf(sample.error.message) ?? "the sample failed" : undefined;
  recording.attributes = withoutGaps({ id, epoch, target, scores, metadata });
  const output = objectOf(attached(sample.output));
  const reply = readMessage(output);
  const answer = nameOf(output.completion) ?? reply?.text;
  // A sample that hit a limit keeps whatever its model said last.
  const isAnswer = answer !== undefined && !(sample.limit && reply?.calls.length);
  return reconcile(isAnswer ? withAnswer(recording, answer) : recording);
}

/** The model and tool events of the agent and its sub-agents, without those of scorers. */
function solverEvents(listed: Json | undefined): JsonObject[] {
  const scoring = new Set<Json>();
  let isInScorerStep = false;
  return objectsIn(listed).flatMap((event) => {
    const isScorer = event.type === "scorer" || event.type === "scorers";
    if (event.event === "span_begin" && (isScorer || scoring.has(event.parent_id))) scoring.add(event.id);
    if (event.event === "step" && isScorer) isInScorerStep = event.action === "begin";
    if (isInScorerStep || scoring.has(event.span_id)) return [];
    const { events: nested, ...own } = event;
    return [...event.event === "model" || event.event === "tool" ? [own] : [], ...solverEvents(nested)];
  });
}

/**
 * The events hold every call, while the conversation may have been trimmed and leaves out sub-agents. It supplies what
 * the user said, and the results of tools that Inspect did not run itself.
 */
function merged(conversation: Message[], events: JsonObject[]): Message[] {
  const keyOf = ({ id, text, calls }: Message): string => id ?? canonicalJson([text, calls.map((call) => call.id)]);
  const places = Map.groupBy(conversation.keys(), (index) => keyOf(conversation[index]));
  const messages: Message[] = [];
  const asked = new Set<string | undefined>();
  let next = 0;
  const add = (message: Message): void => {
    const isRepeat = message.calls.length > 0 && message.calls.every(({ id }) => asked.has(id));
    if (!isRepeat || message.usage) messages.push(message);
    for (const { id } of message.calls) asked.add(id);
  };
  for (const event of events) {
    if (event.event === "tool") {
      if (!asked.has(nameOf(event.id))) {
        add({ role: "other", calls: [{ ...readCall(event), ...resultOf(event) }], results: [] });
      } else if (!event.pending) add(resultsMessage([resultOf(event)]));
      continue;
    }
    const output = objectOf(event.output);
    const reply = readMessage(output);
    if (!reply || event.error) continue;
    const place = places.get(keyOf(reply))?.find((index) => index >= next);
    const isDue = (): boolean =>
      place === undefined ? conversation[next].role !== "assistant" && messages.every(isOpening) : next < place;
    while (next < conversation.length && isDue()) add(conversation[next++]);
    if (place !== undefined) next++;
    add({ ...reply, usage: usageIn(output.usage) });
  }
  conversation.slice(next).forEach(add);
  return messages;
}

function isOpening({ role }: Message): boolean {
  return role === "system" || role === "user";
}

function messageOf(item: JsonObject): Message {
  return item.role === "tool" ? resultsMessage([resultOf(item)]) : readMessage(item, "other")!;
}

/** Of a tool event or a tool message. */
function resultOf({ id, tool_call_id = id, function: name, result, content, error }: JsonObject): Call {
  const call = { id: nameOf(tool_call_id), name: nameOf(name) };
  if (!error) return { ...call, result: result ?? content };
  const { type, message = error } = objectOf(error);
  return { ...call, result: message, status: type === "approval" ? "rejected" : "error" };
}

/** Older versions count cached tokens in the input, and newer ones beside it. The total tells which. */
function usageIn(written: Json | undefined): Usage | undefined {
  const usage = objectOf(written);
  const cached = sumOf(usage.input_tokens_cache_read, usage.input_tokens_cache_write);
  const { input_tokens: input, output_tokens: output, total_tokens: total, total_cost: cost } = usage;
  return usageOf({ input, output, total, cached, cost });
}
