import type { ASTNode } from "@marcbachmann/cel-js";

type Evaluate = (evaluator: unknown, node: ASTNode, context: unknown) => unknown;

/** What the library puts on a node beyond its declared type. Only this file knows: re-read it on an upgrade. */
type RunnableNode = ASTNode & {
  checkedType?: { name: string };
  evaluate: Evaluate;
  meta: { evaluate: Evaluate };
};

/** The type that the checker gave a node, if it got that far. */
export function typeOf(node: ASTNode): string | undefined {
  return (node as RunnableNode).checkedType?.name;
}

/** Makes the checker take `node` for the type that it found for `checked`. */
export function copyType(checked: ASTNode, node: ASTNode): void {
  (node as RunnableNode).checkedType = (checked as RunnableNode).checkedType;
}

/** Skips the library's check of a record field's type on every read, which is slow on a large document. */
export function readFieldDirectly(field: ASTNode & { op: "." }): void {
  const node = field as RunnableNode;
  const [holder, name] = field.args as [RunnableNode, string];
  node.evaluate = (evaluator, _, context) =>
    (holder.evaluate(evaluator, holder, context) as Record<string, unknown>)[name] ??
      node.meta.evaluate(evaluator, node, context);
}

/** Shows `watcher` each value of a node. The library replaces a node's `evaluate` on first use, hence the setter. */
export function watch(node: ASTNode, watcher: (value: unknown) => void): void {
  let evaluate = (node as RunnableNode).evaluate;
  const watched: Evaluate = (evaluator, self, context) => {
    const value = evaluate.call(node, evaluator, self, context);
    watcher(value);
    return value;
  };
  const earlier = Object.getOwnPropertyDescriptor(node, "evaluate");
  const set = earlier?.set ?? ((next: Evaluate) => evaluate = next);
  Object.defineProperty(node, "evaluate", { get: () => watched, set, configurable: true });
}
