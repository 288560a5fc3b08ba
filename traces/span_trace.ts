import type { Json, JsonObject } from "../base/model/json.ts";
import { sumUsage, type Unknown } from "../base/model/sample.ts";
import { clip } from "../base/model/text.ts";
import { embeddingCalls, modelCalls } from "./model_calls.ts";
import { allOffered } from "./offered.ts";
import { reconcile } from "./reconcile.ts";
import { eventsOfSpans } from "./span_events.ts";
import { ancestry, type SpanNode } from "./span_tree.ts";
import type { Message, RunEvent, Trace } from "./types.ts";
import { withoutGaps } from "./values.ts";

const UNTRACED_AFTER_PAUSE = "the run paused for approval, and a resumed run has spans only inside `with trace(…)`";

/** The trace that a tree of spans makes. Nothing, if none of them is of an agent. */
export function traceOfSpans(nodes: SpanNode[]): Trace | undefined {
  const { calls, total } = modelCalls(nodes);
  const prompts = new Map(calls.map((node) => [node, node.facts.prompt?.() ?? []]));
  const lost = lostSpans(nodes);
  const unknown: Unknown = lost ? { calls: lost, usage: lost } : {};
  const events = eventsOfSpans(nodes, prompts, unknown);
  if (endsInPause(nodes, calls)) unknown.calls ??= UNTRACED_AFTER_PAUSE;
  const embeddings = embeddingsOf(nodes);
  const last = calls.reduce((last, call) => call.span.end >= last.span.end ? call : last, calls[0]);
  const around = last ? ancestry(last) : nodes;
  const answer = around.map(answerOf).find((answer) => answer !== undefined);
  if (events.length === 0 && !embeddings && answer === undefined) return undefined;
  if (events.length === 0 && !embeddings) unknown.calls ??= "only the agent's answer was recorded";

  const input = inputOf(calls[0] ? ancestry(calls[0]) : nodes, prompts);
  if (typeof input === "string" && !events.some(({ type }) => type === "user")) {
    events.unshift({ type: "user", text: input });
  }
  return reconcile({
    id: nodes[0].span.trace,
    input,
    output: answer ?? lastWords(last, events, unknown),
    error: crashIn(around, answer === undefined ? last : undefined),
    events,
    unknown,
    offered: allOffered(calls.map(({ facts }) => facts.offered?.()), [...prompts.values()].flat()),
    total,
    showsTools: last?.facts.kind === "model" && !last.span.unfinished &&
      nodes.some(({ facts }) => facts.kind === "tool" || facts.kind === "agent"),
    embeddings,
    latency_ms: latencyOf(nodes),
    attributes: attributesOf(nodes),
  });
}

/**
 * Why spans may be missing. Spans are exported as they end, parents last, so a call whose parent is not in the file
 * shows a lost batch. The one span at the top of a whole run may well name a parent that is elsewhere.
 */
function lostSpans(nodes: SpanNode[]): string | undefined {
  const isCall = ({ facts }: SpanNode): boolean => facts.kind === "model" || facts.kind === "tool";
  const bereft = nodes.find(({ span }) => span.lacksChildren);
  if (bereft) return `the file lacks some of what ran inside "${clip(bereft.span.name, 60)}"`;
  const holdsCall = new Set<SpanNode | undefined>();
  for (const node of nodes.toReversed()) if (isCall(node) || holdsCall.has(node)) holdsCall.add(node).add(node.parent);
  const roots = nodes.filter((node) => !node.parent && holdsCall.has(node));
  for (const root of roots) {
    const { name, parent, hasRemoteParent, unfinished } = root.span;
    const isOrphan = parent !== undefined && !hasRemoteParent;
    if (isOrphan && (isCall(root) || roots.length > 1)) {
      return `the span around "${clip(name, 60)}" is missing, so others may be too`;
    }
    if (unfinished && !isCall(root) && nodes.some(({ span }) => !span.unfinished)) {
      return `the span "${clip(name, 60)}" had not ended`;
    }
  }
}

/** The OpenAI Agents SDK's instrumentation leaves out a resumed run, unless the agent's own trace is around both. */
function endsInPause(nodes: SpanNode[], models: SpanNode[]): boolean {
  const paused = nodes.findLast(({ facts, span }) => facts.awaitsApproval && span.scope?.endsWith("openai_agents"));
  if (!paused || models.some(({ span }) => span.start > paused.span.end)) return false;
  const [root, run] = ancestry(paused);
  return root.span.name === run?.span.name;
}

function answerOf({ facts }: SpanNode): string | undefined {
  return facts.answer ?? (facts.kind === "agent" ? facts.reply?.text : undefined);
}

/** The text of the last model call is the answer, unless a tool ran after it. */
function lastWords(last: SpanNode | undefined, events: RunEvent[], unknown: Unknown): string | undefined {
  const reply = last?.facts.reply;
  if (!reply) return undefined;
  const end = events.at(-1);
  if (reply.calls.length > 0 && end?.type === "tool" && end.ran && !end.call.hosted) {
    unknown.output = "the run ends on a tool's result, with no answer";
    return undefined;
  }
  // A reply that holds only tool calls shows that the agent said nothing.
  return reply.text ?? (reply.calls.length > 0 ? "" : undefined);
}

/** The run failed if its top span did, or its outermost agent, or the model call that it has no answer from. */
function crashIn(around: SpanNode[], unanswered: SpanNode | undefined): string | undefined {
  const top = around[0].facts.kind === "tool" ? undefined : around[0];
  const agent = around.find(({ facts, tool }) => facts.kind === "agent" && !tool);
  return top?.span.error ?? agent?.span.error ?? (unanswered?.tool ? undefined : unanswered?.span.error);
}

/** What the outermost span around the first model call was asked, or else the last thing that the user said to it. */
function inputOf(around: SpanNode[], prompts: Map<SpanNode, Message[]>): Json | undefined {
  for (const node of around) {
    if (node.facts.question !== undefined) return node.facts.question;
    const prompt = prompts.get(node) ?? node.facts.prompt?.();
    const asked = prompt?.findLast(({ role, text }) => role === "user" && text);
    if (asked) return asked.text;
  }
}

function embeddingsOf(nodes: SpanNode[]): Trace["embeddings"] {
  const calls = embeddingCalls(nodes);
  const input_tokens = sumUsage(calls.map(({ facts }) => facts.usage))?.input_tokens;
  return calls.length > 0 ? withoutGaps({ calls: calls.length, input_tokens }) : undefined;
}

function latencyOf(nodes: SpanNode[]): number | undefined {
  let { start, end } = nodes[0].span;
  for (const { span } of nodes) {
    if (span.start < start) start = span.start;
    if (span.end > end) end = span.end;
  }
  return end > start ? Math.round(Number(end - start) / 1e3) / 1e3 : undefined;
}

function attributesOf(nodes: SpanNode[]): JsonObject {
  const attributes = new Map<string, Json>();
  const outer = nodes.filter(({ parent, facts }) => !parent || !facts.kind || facts.kind === "agent");
  for (const source of [...outer.map(({ span }) => span.attributes), nodes[0].span.resource]) {
    for (const key in source) attributes.getOrInsert(key, source[key]);
  }
  return Object.fromEntries(attributes);
}
