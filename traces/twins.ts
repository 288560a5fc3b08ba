import { absorb } from "./span_facts.ts";
import type { SpanNode } from "./span_tree.ts";
import type { Facts } from "./types.ts";

/** How many equal calls are looked back over, which keeps the search linear. Beyond it, calls run side by side. */
const LOOK_BACK = 64;

/**
 * Drops the second record of an event that two instrumentations saw: it has the same `signature`, another source,
 * and runs within the first. The inner one is kept. Equal calls of one instrumentation are all real, and all kept.
 */
export function withoutTwins(nodes: SpanNode[], signature: (node: SpanNode) => string | undefined): SpanNode[] {
  const sources = new Set(nodes.map(sourceOf));
  if (sources.size < 2) return nodes;
  const earlier = new Map<string, { node: SpanNode; seenBy: string[] }[]>();
  const dropped = new Set<SpanNode>();
  for (const node of nodes.toSorted((a, b) => Number(a.span.start - b.span.start || b.span.end - a.span.end))) {
    const key = signature(node);
    if (key === undefined) continue;
    const alike = earlier.getOrInsert(key, []);
    const source = sourceOf(node);
    const outer = alike.slice(-LOOK_BACK).find((other) =>
      !other.seenBy.includes(source) && overlaps(other.node, node) && !contradicts(other.node.facts, node.facts)
    );
    if (!outer) alike.push({ node, seenBy: [source] });
    else {
      absorb(node.facts, outer.node.facts);
      dropped.add(outer.node);
      outer.node = node;
      outer.seenBy.push(source);
    }
  }
  return nodes.filter((node) => !dropped.has(node));
}

function sourceOf({ span }: SpanNode): string {
  return span.scope ?? span.name;
}

/** The two share nine tenths of the later one's time, and half of the earlier one's. */
function overlaps({ span: outer }: SpanNode, { span: inner }: SpanNode): boolean {
  const shared = (outer.end < inner.end ? outer.end : inner.end) - inner.start;
  return shared > 0n && shared * 10n >= (inner.end - inner.start) * 9n && shared * 2n >= outer.end - outer.start;
}

/** One may name the model that was asked for, and the other its dated version. */
function contradicts(a: Facts, b: Facts): boolean {
  const [shorter, longer] = [a.model ?? "", b.model ?? ""].sort((x, y) => x.length - y.length);
  const [one, other] = [a.usage?.output_tokens, b.usage?.output_tokens];
  return !longer.includes(shorter) || (one !== undefined && other !== undefined && one !== other);
}
