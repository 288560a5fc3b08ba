import type { ASTNode } from "@marcbachmann/cel-js";
import { childrenOf, nodesOf } from "../base/lang/cel.ts";
import { UnusableValue } from "../base/lang/cel_conversions.ts";
import { typeOf, watch } from "../base/lang/cel_nodes.ts";
import { labelOf } from "./syntax.ts";

/**
 * YAML gives an integer that a number would round as text, so a parameter that names a long id would never equal the
 * argument that holds it. A checked expression is made to fail where the two have the same digits.
 */
export function refuseIntegersAsText(ast: ASTNode): void {
  for (const node of nodesOf(ast)) {
    if (node.op !== "==" && node.op !== "!=" && node.op !== "in") continue;
    const [left, right] = childrenOf(node);
    if (!nodesOf(node).some((part) => typeOf(part) === "Params")) continue;
    let leftValue: unknown;
    watch(left, (value) => leftValue = value);
    watch(right, (value) => {
      if (!isSpeltBy(leftValue, value) && !isSpeltBy(value, leftValue)) return;
      throw new UnusableValue(`${labelOf(node)} compares a long integer with text`, "put string(…) around the integer");
    });
  }
}

function isSpeltBy(integer: unknown, texts: unknown): boolean {
  if (typeof integer !== "bigint" || Number.isSafeInteger(Number(integer))) return false;
  return [texts].flat().includes(String(integer));
}
