import type { ASTNode } from "@marcbachmann/cel-js";
import { childrenOf, isLoop, nodesOf } from "../base/lang/cel.ts";
import { typeOf, watch } from "../base/lang/cel_nodes.ts";
import type { Change } from "../change/types.ts";

/** The work that one judgement may take, in steps of about one CEL operation. */
export const MAX_STEPS = 50_000_000;
/** A larger document earns more, so that only work that outgrows it is refused. */
const MAX_STEPS_PER_ITEM = 500;
/** Enough for several rules to look through the calls before each one. */
const MAX_STEPS_PER_CALL = 5_000;

/** Counts down as expressions run. CEL can swallow an error, so callers look at `left` themselves. */
export interface Budget {
  left: number;
}

export function budgetFor(change: Change): number {
  const { cases, slices, drifts, violations, samples, calls, baseline_calls, baseline_arguments } = change;
  const total = (lists: (unknown[] | undefined)[]): number => lists.reduce((sum, list) => sum + (list?.length ?? 0), 0);
  const items = total([cases, slices, drifts, violations, samples, change.arguments, baseline_arguments]);
  return MAX_STEPS + items * MAX_STEPS_PER_ITEM + total([calls, baseline_calls]) * MAX_STEPS_PER_CALL;
}

const SPENT = new Error("the policy takes too many steps");

/** The library has no cost limit, so an expression pays ahead for the lists and texts that it walks or builds. */
export function meter(ast: ASTNode, budget: Budget): void {
  function pay(part: ASTNode, steps: number, size: (value: unknown) => number = lengthOf): void {
    watch(part, (value) => {
      if ((budget.left -= size(value) * steps) < 0) throw SPENT;
    });
  }

  for (const node of nodesOf(ast)) {
    const [first, ...rest] = childrenOf(node);
    if (isLoop(node)) pay(first, rest.flatMap((part) => nodesOf(part)).length);
    else if (node.op === "call" || node.op === "rcall") {
      if (first && !/^(has|size|dyn)$/.test(node.args[0])) pay(first, node.args[0].startsWith("matches") ? 4 : 1 / 4);
    } else if (node.op === "in" && !typeOf(rest[0])!.startsWith("map")) {
      if (mayNest(first) && typeOf(rest[0]) !== "list<string>") pay(rest[0], 1, deepSize);
      else pay(rest[0], 1 / 8);
    } else if (node.op === "+") pay(node, 8);
    else if ((node.op === "==" || node.op === "!=") && mayNest(first) && mayNest(rest[0])) pay(first, 1, deepSize);
  }

  /** A list can hold another many times over, so counting stops once the budget is exceeded. */
  function deepSize(value: unknown): number {
    if (typeof value !== "object" || value === null) return 1;
    let size = 1;
    for (const member of value instanceof Map || Array.isArray(value) ? value.values() : Object.values(value)) {
      if ((size += deepSize(member)) > budget.left) break;
    }
    return size;
  }
}

function mayNest(node: ASTNode): boolean {
  return /^(list|map|dyn)/.test(typeOf(node)!);
}

function lengthOf(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  if (typeof value === "string" || value instanceof Uint8Array) return value.length / 8;
  if (typeof value !== "object" || value === null) return 0;
  return value instanceof Map ? value.size : Object.keys(value).length;
}
