import type { ASTNode } from "@marcbachmann/cel-js";

export type Evaluate = (evaluator: unknown, node: ASTNode, context: unknown) => unknown;

/** What the library puts on a node beyond its declared type. */
export type RunnableNode = ASTNode & {
  checkedType?: { name: string };
  evaluate: Evaluate;
  meta: { evaluate: Evaluate };
};

export const COMPARISONS: Set<string> = new Set(["==", "!=", "<", "<=", ">", ">=", "in"]);

/** A text literal in CEL, so that brackets inside one are not counted. */
export const QUOTED = /"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'/g;

/** The type that the checker gave a node, if it got that far. */
export function typeOf(node: ASTNode): string | undefined {
  return (node as RunnableNode).checkedType?.name;
}

/** A node as it was written. Its range leaves out the parentheses of its first and last operands. */
export function sourceOf(node: ASTNode): string {
  const text = node.input.slice(node.start, node.end);
  let [depth, lowest] = [0, 0];
  for (const [bracket] of text.replace(QUOTED, "").matchAll(/[()]/g)) {
    lowest = Math.min(lowest, depth += bracket === "(" ? 1 : -1);
  }
  return "(".repeat(-lowest) + text + ")".repeat(depth - lowest);
}

/** A node as it was written, on one line. */
export function labelOf(node: ASTNode): string {
  return sourceOf(node).replace(/\s*\n\s*/g, " ");
}
