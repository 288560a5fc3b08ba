import { clip } from "../base/model/text.ts";
import { factsOf } from "./span_facts.ts";
import type { Facts, Span } from "./types.ts";

/** A span in its place. */
export interface SpanNode {
  span: Span;
  facts: Facts;
  parent?: SpanNode;
  /** How many spans are around it. */
  level: number;
  /** The nearest tool span around it. */
  tool?: SpanNode;
  /** How many tool spans are around it. */
  depth: number;
}

/** The spans of one trace, each parent before its children. A span whose parent is not in the file is a root. */
export function spanTree(spans: Span[]): SpanNode[] {
  const ids = new Set(spans.map((span) => span.id));
  const children = Map.groupBy(spans, ({ parent }) => ids.has(parent!) ? parent : undefined);
  const nodes: SpanNode[] = (children.get(undefined) ?? []).map((span) => ({
    span,
    facts: factsOf(span),
    level: 0,
    depth: 0,
  }));
  for (const parent of nodes) {
    const tool = parent.facts.kind === "tool" ? parent : parent.tool;
    for (const span of children.get(parent.span.id) ?? []) {
      const facts = factsOf(span);
      facts.agent ??= parent.facts.agent;
      nodes.push({ span, facts, parent, level: parent.level + 1, tool, depth: tool ? tool.depth + 1 : 0 });
    }
  }
  if (nodes.length === spans.length) return nodes;
  const placed = new Set(nodes.map((node) => node.span));
  const { id, trace } = spans.find((span) => !placed.has(span))!;
  throw new Error(`the parents of span "${clip(id, 60)}" in trace "${clip(trace, 60)}" form a cycle`);
}

/** From the root down to the span itself. */
export function ancestry(node: SpanNode | undefined): SpanNode[] {
  const line: SpanNode[] = [];
  for (; node; node = node.parent) line.push(node);
  return line.reverse();
}

export function byStart(a: SpanNode, b: SpanNode): number {
  return Number(a.span.start - b.span.start) || Number(a.span.end - b.span.end);
}
