import { canonicalJson } from "../base/model/json.ts";
import type { Usage } from "../base/model/sample.ts";
import { absorb } from "./span_facts.ts";
import { byStart, type SpanNode } from "./span_tree.ts";
import { withoutTwins } from "./twins.ts";

/** What the spans inside a span have already counted. */
interface Inside {
  calls: number;
  /** The call, when there is just one. */
  call?: SpanNode;
  hasUsage: boolean;
}

/** The model calls of a trace, each once and in order, and totals that only a span around several of them gives. */
export function modelCalls(nodes: SpanNode[]): { calls: SpanNode[]; totals: Usage[] } {
  const isModel = ({ facts }: SpanNode): boolean =>
    facts.kind === "model" || (facts.usage !== undefined && facts.kind !== "embedding" && facts.kind !== "tool");
  const { calls, totals } = innermost(nodes, isModel);
  const byReply = ({ facts: { reply } }: SpanNode): string | undefined =>
    reply && canonicalJson([reply.text?.trim() ?? "", reply.calls.map(({ name, args }) => [name, args])]);
  const byTokens = ({ facts: { usage } }: SpanNode): string | undefined =>
    usage && `${usage.input_tokens} ${usage.output_tokens}`;
  return { calls: withoutTwins(withoutTwins(calls, byReply), byTokens).sort(byStart), totals };
}

/** The spans that tell which tools were asked for: the model calls, or if they hold no replies, those around them. */
export function askingSpans(nodes: SpanNode[], calls: SpanNode[]): SpanNode[] {
  if (calls.some(({ facts }) => facts.reply)) return calls;
  return innermost(nodes, ({ facts }) => facts.kind !== "tool" && facts.reply !== undefined).calls.sort(byStart);
}

export function embeddingCalls(nodes: SpanNode[]): SpanNode[] {
  return innermost(nodes, ({ facts }) => facts.kind === "embedding").calls;
}

/** Spans around a call repeat it, so only the innermost counts, and takes from them what it lacks. */
function innermost(nodes: SpanNode[], isCall: (node: SpanNode) => boolean): { calls: SpanNode[]; totals: Usage[] } {
  const calls: SpanNode[] = [];
  const totals: Usage[] = [];
  // A tool or an agent that runs inside a model's span makes calls of its own, which that span does not repeat.
  const all = new Map<SpanNode, Inside>();
  const own = new Map<SpanNode, Inside>();
  for (const node of nodes.toReversed()) {
    const { facts, parent } = node;
    const inside = (facts.kind === "model" ? own : all).get(node);
    let added: Inside | undefined;
    if (isCall(node)) {
      if (!inside?.calls) calls.push(node);
      else if (inside.calls === 1) absorb(inside.call!.facts, { ...facts, kind: undefined, answer: undefined });
      else if (!inside.hasUsage && facts.usage) totals.push(facts.usage);
      added = { calls: inside?.calls ? 0 : 1, call: inside?.call ?? node, hasUsage: facts.usage !== undefined };
    }
    if (!parent) continue;
    for (const counted of facts.kind === "tool" || facts.kind === "agent" ? [all] : [all, own]) {
      for (const part of [counted.get(node), added]) {
        if (part) add(counted.getOrInsert(parent, { calls: 0, hasUsage: false }), part);
      }
    }
  }
  return { calls: calls.reverse(), totals };
}

function add(sum: Inside, part: Inside): void {
  sum.calls += part.calls;
  sum.call ??= part.call;
  sum.hasUsage ||= part.hasUsage;
}
