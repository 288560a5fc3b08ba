import type { ASTNode } from "@marcbachmann/cel-js";

type Evaluate = (evaluator: unknown, node: ASTNode, context: Context) => unknown;

interface Context {
  getValue(name: string): unknown;
}

/** What the library puts on a node beyond its declared type. Only this file knows: re-read it on an upgrade. */
type RunnableNode = ASTNode & {
  checkedType?: { name: string };
  evaluate: Evaluate;
  /** A loop runs as its `alternate`, and `has()` as its `macro`. */
  meta: { evaluate: Evaluate; alternate?: RunnableNode; macro?: RunnableNode };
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
export function readFieldDirectly(field: ASTNode & { op: "." }, read: (record: never) => unknown): void {
  const node = field as RunnableNode;
  const holder = field.args[0] as RunnableNode;
  node.evaluate = (evaluator, _, context) =>
    read(holder.evaluate(evaluator, holder, context) as never) ?? node.meta.evaluate(evaluator, node, context);
}

/** Likewise for a name whose value is a record. */
export function readNameDirectly(name: ASTNode & { op: "id" }): void {
  const node = name as RunnableNode;
  const text = name.args;
  node.evaluate = (evaluator, _, context) => context.getValue(text) ?? node.meta.evaluate(evaluator, node, context);
}

/** Shows `watcher` each value of a checked node. */
export function watch(watched: ASTNode, watcher: (value: unknown) => void): void {
  const node = watched as RunnableNode;
  const evaluate = evaluatorOf(node);
  node.evaluate = (evaluator, _, context) => {
    const value = evaluate(evaluator, node, context);
    watcher(value);
    return value;
  };
}

/** The `evaluate` that a node inherits cannot be wrapped: on first use it overwrites the node's own. */
function evaluatorOf(node: RunnableNode): Evaluate {
  if (Object.hasOwn(node, "evaluate")) return node.evaluate.bind(node);
  const expansion = node.meta.alternate ?? node.meta.macro;
  if (!expansion) return node.meta.evaluate;
  return (evaluator, _, context) => expansion.evaluate(evaluator, expansion, context);
}
