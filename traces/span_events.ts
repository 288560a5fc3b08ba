import type { Unknown } from "../base/model/sample.ts";
import { addMentions } from "./mentioned_calls.ts";
import { byStart, type SpanNode } from "./span_tree.ts";
import { type PlacedCall, toolCalls } from "./tool_calls.ts";
import type { Message, ModelEvent, RunEvent } from "./types.ts";

interface PlacedModel extends ModelEvent {
  node: SpanNode;
}

type Placed = PlacedModel | PlacedCall;

/** What happened in a tree of spans, in order. `prompts` holds what each of its model calls was sent. */
export function eventsOfSpans(nodes: SpanNode[], prompts: Map<SpanNode, Message[]>, unknown: Unknown): RunEvent[] {
  const models = [...prompts.keys()];
  const calls = toolCalls(nodes, models);
  const told = new Map(prompts);
  for (const node of nodes) {
    const { kind, reply } = node.facts;
    if (kind === "agent" && reply && !told.has(node)) told.set(node, reply.sources ?? [reply]);
  }
  addMentions(calls, told, unknown);

  const placed = [...models.map(modelEvent), ...calls].sort(inOrder);
  for (const event of placed) event.depth = event.node.tool && event.node.depth;
  linkToModels(placed, unknown);
  joinOverlapping(placed);
  return withUserMessages(inModelsOrder(placed), prompts);
}

function modelEvent(node: SpanNode): PlacedModel {
  const { agent: name, provider, model, reply, usage, finish = reply?.finish } = node.facts;
  const [failed, hasCalls] = [node.span.error !== undefined, Boolean(reply?.calls.length)];
  return { type: "model", node, name, provider, model, reply, usage, finish, failed, hasCalls };
}

/** A tool that starts with the model call around it still comes after it. */
function inOrder(a: Placed, b: Placed): number {
  if (a.node === b.node) return rankAtSpan(a) - rankAtSpan(b);
  return Number(startOf(a) - startOf(b)) || a.node.level - b.node.level || byStart(a.node, b.node);
}

/** Clocks can disagree, but a call came before the model call that was shown its result. */
function startOf(event: Placed): bigint {
  const { start } = event.node.span;
  const next = event.type === "tool" && event.request ? event.shownTo : undefined;
  return next?.facts.kind === "model" && next.span.start < start ? next.span.start - 1n : start;
}

/** The calls that only a prompt tells of came before that model call, and those that it asked for after. */
function rankAtSpan(event: Placed): number {
  return event.type === "model" ? 0 : event.request ? 1 : -1;
}

/** Ties each call that no reply asks for to the model call before it. */
function linkToModels(placed: Placed[], unknown: Unknown): void {
  /** Within each tool, the latest model call of each agent, and of any under `undefined`. */
  const latest = new Map<SpanNode | undefined, Map<string | undefined, PlacedModel>>();
  for (const event of placed) {
    const { tool, facts } = event.node;
    const byAgent = latest.getOrInsertComputed(tool, () => new Map());
    if (event.type === "model") byAgent.set(facts.agent, event).set(undefined, event);
    if (event.type === "model" || event.request) continue;

    const model = byAgent.get(facts.agent) ?? byAgent.get(undefined);
    const isOnlyInPrompt = !event.ran && facts.kind !== "agent";
    if (model) model.hasCalls = true;
    // All that runs after a reply that was left out is what that reply asked for.
    if (model && !hasContent(model)) event.turn = model;
    else if (isOnlyInPrompt) unknown.usage ??= "a model call was not recorded";
  }
}

function hasContent({ node: { facts: { reply } } }: PlacedModel): boolean {
  return reply !== undefined && (reply.text !== undefined || reply.calls.length > 0);
}

/** Where nothing else tells their turns, calls that ran side by side share one. */
function joinOverlapping(placed: Placed[]): void {
  /** Within each tool, the call that ends last. */
  const running = new Map<SpanNode | undefined, PlacedCall>();
  for (const event of placed) {
    const { tool, span } = event.node;
    if (event.type === "model") running.delete(tool);
    if (event.type === "model" || event.request) continue;

    const beside = running.get(tool);
    if (beside && overlap(beside, event)) event.turn ??= beside.turn ?? beside;
    if (!beside || span.end >= beside.node.span.end) running.set(tool, event);
  }
}

function overlap({ node: { span: earlier } }: PlacedCall, { node: { span: later } }: PlacedCall): boolean {
  return earlier !== later && earlier.start > 0n && (later.start < earlier.end || later.start === earlier.start);
}

/** The calls of one turn start in any order. They take each other's places, so as to stand as the model listed them. */
function inModelsOrder(placed: Placed[]): Placed[] {
  const askerOf = (event: Placed): SpanNode | undefined => event.type === "tool" ? event.request?.model : undefined;
  const turns = Map.groupBy(placed.filter(askerOf) as PlacedCall[], askerOf);
  for (const calls of turns.values()) calls.sort((a, b) => b.request!.index - a.request!.index);
  return placed.map((event) => turns.get(askerOf(event))?.pop() ?? event);
}

/**
 * Adds what the person said, from the prompts of the outermost conversation. Text that follows a tool call is a
 * framework's report of it, and the prompt of a sub-agent was written by a model.
 */
function withUserMessages(placed: Placed[], prompts: Map<SpanNode, Message[]>): RunEvent[] {
  const events: RunEvent[] = [];
  let heard: string[] = [];
  let wasAnswered = true;
  for (const event of placed) {
    if (event.type === "tool") wasAnswered = false;
    else if (!event.node.tool) {
      const said = prompts.get(event.node)!.flatMap(({ role, text }) => role === "user" && text || []);
      const goesOn = said.length > heard.length && heard.every((text, index) => text === said[index]);
      if (goesOn && (wasAnswered || heard.length === 0)) {
        const news = said.slice(heard.length).map((text) => ({ type: "user" as const, text }));
        events.splice(heard.length === 0 ? 0 : events.length, 0, ...news);
      }
      if (goesOn) heard = said;
      wasAnswered = true;
    }
    events.push(event);
  }
  return events;
}
