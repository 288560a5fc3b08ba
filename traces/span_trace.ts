import type { Json, JsonObject } from "../base/model/json.ts";
import { sumUsage, totalUsage } from "../base/model/sample.ts";
import { finished, toolStep } from "./conversation.ts";
import { askingSpans, embeddingCalls, modelCalls } from "./model_calls.ts";
import { byStart, type SpanNode, spanTree } from "./span_tree.ts";
import { toolCalls } from "./tool_calls.ts";
import type { Span, Trace } from "./types.ts";
import { withoutGaps } from "./values.ts";

/** The trace that the spans of one trace id make, in order of start. Nothing, if none of them is of an agent. */
export function traceOfSpans(spans: Span[]): Trace | undefined {
  const nodes = spanTree(spans);
  const { calls, totals } = modelCalls(nodes);
  const embeddings = embeddingCalls(nodes);
  const depths = toolDepths(nodes);
  const placed = [
    ...calls.map((node) => {
      const { agent: name, provider, model, reply, usage } = node.facts;
      return { node, step: withoutGaps({ type: "model" as const, name, provider, model, output: reply?.text, usage }) };
    }),
    ...toolCalls(nodes, askingSpans(nodes, calls)).map(({ node, call }) => ({ node, step: toolStep(call) })),
  ];
  // A tool that starts with the model call around it still comes after it.
  placed.sort(({ node: a }, { node: b }) => Number(a.span.start - b.span.start) || a.level - b.level || byStart(a, b));
  const steps = placed.map(({ node, step }) => node.tool ? { ...step, depth: depths.get(node.tool) } : step);
  const output = outputOf(nodes, calls);
  if (steps.length === 0 && embeddings.length === 0 && output === undefined) return undefined;
  const elapsed = spans.reduce((end, span) => span.end > end ? span.end : end, 0n) - spans[0].start;
  const embedded = sumUsage(embeddings.map(({ facts }) => facts.usage));
  return finished({
    id: spans[0].trace,
    input: inputOf(nodes, calls[0]),
    output,
    steps,
    // A total stands for calls that have no figures of their own.
    usage: totals.length > 0
      ? sumUsage([...calls.map(({ facts }) => facts.usage), ...totals])
      : totalUsage(calls.map(({ facts }) => facts)),
    embeddings: embeddings.length > 0
      ? withoutGaps({ calls: embeddings.length, input_tokens: embedded?.input_tokens })
      : undefined,
    latency_ms: elapsed > 0n ? Math.round(Number(elapsed) / 1e3) / 1e3 : undefined,
    attributes: attributesOf(nodes),
  });
}

function toolDepths(nodes: SpanNode[]): Map<SpanNode | undefined, number> {
  const depths = new Map<SpanNode | undefined, number>();
  for (const node of nodes) if (node.facts.kind === "tool") depths.set(node, (depths.get(node.tool) ?? 0) + 1);
  return depths;
}

/** The answer of the outermost agent that saw the last model call end, or else the last text of a model. */
function outputOf(nodes: SpanNode[], calls: SpanNode[]): string | undefined {
  const byEnd = calls.toSorted((a, b) => Number(a.span.end - b.span.end));
  const around = ancestry(byEnd.at(-1));
  const agents = byEnd.length > 0 ? around : nodes;
  const answers = agents.map(({ facts }) => facts.answer ?? (facts.kind === "agent" ? facts.reply?.text : undefined));
  const said = answers.find((answer) => answer !== undefined) ??
    byEnd.findLast(({ facts }) => facts.reply?.text)?.facts.reply?.text;
  // Replies that were recorded and hold only tool calls show that the agent said nothing.
  return said ?? (calls.some(({ facts }) => facts.reply) ? "" : undefined);
}

/** What the outermost span around the first model call was asked, or else the last thing that the user said to it. */
function inputOf(nodes: SpanNode[], first: SpanNode | undefined): Json | undefined {
  for (const { facts } of first ? ancestry(first) : nodes) {
    const asked = facts.question ?? facts.prompt?.().findLast(({ role, text }) => role === "user" && text)?.text;
    if (asked !== undefined) return asked;
  }
}

/** From the root down to the span itself. */
function ancestry(node: SpanNode | undefined): SpanNode[] {
  const line: SpanNode[] = [];
  for (; node; node = node.parent) line.push(node);
  return line.reverse();
}

function attributesOf(nodes: SpanNode[]): JsonObject {
  const attributes = new Map<string, Json>();
  const outer = nodes.filter(({ parent, facts }) => !parent || !facts.kind || facts.kind === "agent");
  for (const source of [...outer.map(({ span }) => span.attributes), nodes[0].span.resource]) {
    for (const key in source) attributes.getOrInsert(key, source[key]);
  }
  return Object.fromEntries(attributes);
}
