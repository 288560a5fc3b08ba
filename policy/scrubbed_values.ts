import type { ASTNode } from "@marcbachmann/cel-js";
import { childrenOf, nodesOf } from "../base/lang/cel.ts";
import { UnusableValue } from "../base/lang/cel_conversions.ts";
import { typeOf, watch } from "../base/lang/cel_nodes.ts";
import { labelOf } from "./syntax.ts";

/** What stands for a secret in a stored run, or for any value in a redacted export. */
const STAND_IN = /\[redacted [^\]]+\]|^redacted-[\da-f]{16}$/;

/**
 * A rule that saw `[redacted PROD_DB]` would find it unlike every name that it forbids. So a checked expression is made
 * to fail where it reads such a text, or compares a list or mapping that holds one. `has()` reads no value.
 */
export function refuseScrubbedValues(ast: ASTNode): void {
  const refuse = (node: ASTNode, isScrubbed: (value: unknown) => boolean): void =>
    watch(node, (value) => {
      if (!isScrubbed(value)) return;
      const help = "rules see runs as they are stored, without secrets: if the value is no secret, " +
        "set it somewhere other than .env, under a name that does not look like a credential's";
      throw new UnusableValue(`${labelOf(node)} holds a value that was scrubbed as a secret`, help);
    });

  for (const node of nodesOf(ast)) {
    const type = typeOf(node);
    const isRead = node.op === "." || node.op === "[]" || node.op === "id";
    if (isRead && (type === "string" || type === "dyn")) refuse(node, isStandIn);
    const [first, second] = childrenOf(node);
    if (node.op === "in" && mayNest(second)) refuse(second, hasScrubbedMember);
    if (node.op === "rcall" && node.args[0] === "join") refuse(first, hasScrubbedMember);
    if ((node.op === "==" || node.op === "!=") && mayNest(first) && mayNest(second)) {
      refuse(first, holdsStandIn);
      refuse(second, holdsStandIn);
    }
  }
}

function mayNest(node: ASTNode): boolean {
  return /^(list|map|dyn)/.test(typeOf(node) ?? "");
}

function isStandIn(value: unknown): boolean {
  return typeof value === "string" && value.includes("redacted") && STAND_IN.test(value);
}

/** `in` looks at a list's items, and at a mapping's keys. */
function hasScrubbedMember(value: unknown): boolean {
  return Array.isArray(value) ? value.some(holdsStandIn) : entriesIn(value).some(([key]) => isStandIn(key));
}

function holdsStandIn(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsStandIn);
  if (typeof value !== "object") return isStandIn(value);
  return entriesIn(value).some(([key, member]) => isStandIn(key) || holdsStandIn(member));
}

function entriesIn(value: unknown): [unknown, unknown][] {
  if (value instanceof Map) return [...value];
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}
