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
 * The events hold every call, while the conversation may have been trimmed or rewritten, and leaves out sub-agents. It
 * supplies what the user said, and the results of tools that Inspect did not run itself.
 */
function merged(conversation: Message[], events: JsonObject[]): Message[] {
  const { opening, before } = promptsIn(conversation);
  const results = Map.groupBy(conversation.flatMap(({ results }) => results), ({ id }) => id);
  const ran = new Set(events.flatMap(({ event, id }) => event === "tool" ? [nameOf(id)] : []));
  const asked = new Set<string | undefined>();
  const resultsOf = (calls: Call[]): Message[] => {
    const found = calls.flatMap(({ id }) => ran.has(id) ? [] : results.get(id)?.shift() ?? []);
    return found.length > 0 ? [resultsMessage(found)] : [];
  };
  const messages = events.flatMap((event): Message[] => {
    if (event.event === "tool") {
      const result = event.pending ? [] : [resultOf(event)];
      const calls = asked.has(nameOf(event.id)) ? [] : [readCall(event)];
      return [{ role: "tool", calls, results: result }];
    }
    const output = objectOf(event.output);
    const reply = readMessage(output);
    if (!reply || event.error) return [];
    for (const { id } of reply.calls) asked.add(id);
    const said = before.get(keyOf(reply))?.shift() ?? [];
    return [...said, { ...reply, usage: usageIn(output.usage) }, ...resultsOf(reply.calls)];
  });
  const unlogged = conversation.flatMap(({ calls }) => calls).filter(({ id }) => !asked.has(id) && !ran.has(id));
  const earlier = unlogged.flatMap((call) => [{ ...resultsMessage([]), calls: [call] }, ...resultsOf([call])]);
  return [...opening, ...earlier, ...messages];
}

/** The user's and the system's messages: those that open the conversation, and those before each later reply. */
function promptsIn(conversation: Message[]): { opening: Message[]; before: Map<string, Message[][]> } {
  const before = new Map<string, Message[][]>();
  let opening: Message[] | undefined;
  let waiting: Message[] = [];
  for (const message of conversation) {
    if (message.role === "user" || message.role === "system") waiting.push(message);
    if (message.role !== "assistant") continue;
    before.getOrInsert(keyOf(message), []).push(opening ? waiting : []);
    opening ??= waiting;
    waiting = [];
  }
  return { opening: opening ?? waiting, before };
}

/** Messages of older versions have no id. */
function keyOf({ id, text, calls }: Message): string {
  return id ?? canonicalJson([text, calls.map((call) => call.id)]);
}

function messageOf(item: JsonObject): Message {
  return item.role === "tool" ? resultsMessage([resultOf(item)]) : readMessage(item, "other")!;
}

/** Of a tool event or a tool message. */
function resultOf({ id, tool_call_id = id, function: name, result, content, error, failed }: JsonObject): Call {
  const call = { id: nameOf(tool_call_id), name: nameOf(name) };
  if (!error) return { ...call, result: result ?? content, status: failed ? "error" : undefined };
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
