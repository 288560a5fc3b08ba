import type { ASTNode } from "cel-js";
import { childrenOf, nodesOf } from "../base/cel.ts";
import type { Change } from "../change/types.ts";
import { isLoop } from "./syntax.ts";

/** The work that one judgement may take, in steps of about one CEL operation. */
const MAX_STEPS = 50_000_000;
/** A larger document earns more, so that only work that outgrows it is refused. */
const MAX_STEPS_PER_ITEM = 500;

/** Counts down as expressions run. CEL can swallow an error, so callers look at `left` themselves. */
export interface Budget {
  left: number;
}

export function budgetFor({ cases, slices, calls, drifts, violations }: Change): number {
  const items = cases.length + slices.length + calls.length + drifts.length + violations.length;
  return MAX_STEPS + items * MAX_STEPS_PER_ITEM;
}

const SPENT = new Error("the policy takes too many steps");

/** Makes an expression pay for the lists and texts that it walks, searches or builds, before it does so. */
export function meter(ast: ASTNode, budget: Budget): void {
  for (const node of nodesOf(ast)) {
    const [first, ...rest] = childrenOf(node);
    if (isLoop(node)) charge(first, rest.flatMap((part) => nodesOf(part)).length, budget);
    else if (node.op === "in") charge(rest[0], 1 / 8, budget);
    else if (node.op === "+") charge(node, 2, budget);
    else if (node.op === "rcall" && node.args[0] !== "size") charge(first, 1 / 8, budget);
    else if (node.op === "call" && node.args[0] === "sum") charge(first, 1 / 8, budget);
  }
}

type Evaluate = (evaluator: unknown, node: unknown, context: unknown) => unknown;

/** The library has no cost limit. It runs a node through its `evaluate`, which it replaces on first use. */
function charge(node: ASTNode, stepsPerItem: number, budget: Budget): void {
  let evaluate = (node as unknown as { evaluate: Evaluate }).evaluate;
  const charged: Evaluate = (evaluator, self, context) => {
    const value = evaluate.call(node, evaluator, self, context);
    if ((budget.left -= lengthOf(value) * stepsPerItem) < 0) throw SPENT;
    return value;
  };
  const earlier = Object.getOwnPropertyDescriptor(node, "evaluate");
  const set = earlier?.set ?? ((next: Evaluate) => evaluate = next);
  Object.defineProperty(node, "evaluate", { get: () => charged, set, configurable: true });
}

function lengthOf(value: unknown): number {
  if (typeof value === "string" || Array.isArray(value) || value instanceof Uint8Array) return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return value instanceof Map ? value.size : Object.keys(value).length;
}
