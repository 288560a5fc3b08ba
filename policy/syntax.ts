import type { ASTNode } from "@marcbachmann/cel-js";

export const COMPARISONS: Set<string> = new Set(["==", "!=", "<", "<=", ">", ">=", "in"]);

/** A text literal in CEL, so that brackets inside one are not counted. */
export const QUOTED = /"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'/g;

/** A node as it was written. Its range leaves out the parentheses of its first and last operands. */
export function asWritten(node: ASTNode): string {
  const text = node.input.slice(node.start, node.end);
  let [depth, lowest] = [0, 0];
  for (const [bracket] of text.replace(QUOTED, "").matchAll(/[()]/g)) {
    lowest = Math.min(lowest, depth += bracket === "(" ? 1 : -1);
  }
  return "(".repeat(-lowest) + text + ")".repeat(depth - lowest);
}

/** A node as it was written, on one line. */
export function labelOf(node: ASTNode): string {
  return asWritten(node).replace(/\s*\n\s*/g, " ");
}
