import { canonicalJson } from "../base/model/json.ts";
import { sumUsage, type Usage } from "../base/model/sample.ts";
import { absorb } from "./span_facts.ts";
import { byStart, type SpanNode } from "./span_tree.ts";
import { withoutTwins } from "./twins.ts";

/** The calls that were found inside a span. */
interface Tally {
  count: number;
  /** One of them. */
  call?: SpanNode;
  hasUsage: boolean;
}

/** A span around calls, which repeats one of them or sums up several. */
interface Wrapper {
  node: SpanNode;
  inside: Tally;
}

/** The model calls of a trace, each once and in order, and what the spans around them say that they used. */
export function modelCalls(nodes: SpanNode[]): { calls: SpanNode[]; total?: Usage } {
  const { innermost, wrappers } = sortByNesting(nodes, isModelCall);
  const calls = withoutTwins(withoutTwins(innermost, replyOf), tokensOf).sort(byStart);
  return { calls, total: totalOf(calls, wrappers) };
}

export function embeddingCalls(nodes: SpanNode[]): SpanNode[] {
  return sortByNesting(nodes, ({ facts }) => facts.kind === "embedding").innermost;
}

/** A span in no known vocabulary is a model call if it reports tokens. */
function isModelCall({ facts: { kind, usage } }: SpanNode): boolean {
  return kind === "model" || (usage !== undefined && kind !== "embedding" && kind !== "tool");
}

function replyOf({ facts: { reply } }: SpanNode): string | undefined {
  if (!reply) return undefined;
  const calls = reply.calls.map(({ name, args }) => [name, args]);
  return canonicalJson([reply.text?.trim() ?? "", calls]);
}

function tokensOf({ facts: { usage } }: SpanNode): string | undefined {
  return usage && `${usage.input_tokens} ${usage.output_tokens}`;
}

/** Spans around a call repeat it, so only the innermost counts. It takes from them what it lacks. */
function sortByNesting(
  nodes: SpanNode[],
  isCall: (node: SpanNode) => boolean,
): { innermost: SpanNode[]; wrappers: Wrapper[] } {
  const innermost: SpanNode[] = [];
  const wrappers: Wrapper[] = [];
  const allInside = new Map<SpanNode, Tally>();
  // A tool or an agent that runs inside a model's span makes calls of its own, which that span does not repeat.
  const directlyInside = new Map<SpanNode, Tally>();
  for (const node of nodes.toReversed()) {
    const { facts, parent } = node;
    let own: Tally | undefined;
    if (isCall(node)) {
      const inside = (facts.kind === "model" ? directlyInside : allInside).get(node);
      if (inside) wrappers.push({ node, inside });
      else innermost.push(node);
      if (inside?.count === 1) absorb(inside.call!.facts, { ...facts, kind: undefined, answer: undefined });
      own = { count: inside ? 0 : 1, call: inside?.call ?? node, hasUsage: facts.usage !== undefined };
    }
    if (!parent) continue;
    passUp(allInside, node, own);
    if (facts.kind !== "tool" && facts.kind !== "agent") passUp(directlyInside, node, own);
  }
  return { innermost: innermost.reverse(), wrappers };
}

/** Adds a span's own call, and those inside it, to the tally of its parent. */
function passUp(tallies: Map<SpanNode, Tally>, node: SpanNode, own: Tally | undefined): void {
  for (const part of [tallies.get(node), own]) {
    if (!part) continue;
    const sum = tallies.getOrInsert(node.parent!, { count: 0, hasUsage: false });
    sum.count += part.count;
    sum.call ??= part.call;
    sum.hasUsage ||= part.hasUsage;
  }
}

function totalOf(calls: SpanNode[], wrappers: Wrapper[]): Usage | undefined {
  const usages = calls.map(({ facts }) => facts.usage);
  // A total stands for calls that have no figures of their own.
  const standIns = wrappers.filter(({ node, inside }) => node.facts.usage && inside.count > 1 && !inside.hasUsage);
  if (standIns.length > 0) return sumUsage([...usages, ...standIns.map(({ node }) => node.facts.usage)]);
  // Any other may hold only its last call's figures. It serves to check the calls, not to fill a gap among them.
  if (usages.includes(undefined)) return undefined;
  const totals = wrappers.flatMap(({ node }) => node.facts.usage ?? []);
  return totals.sort((a, b) => (b.input_tokens ?? 0) - (a.input_tokens ?? 0))[0];
}
