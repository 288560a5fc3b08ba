import { type ASTNode, Environment, type ParseResult } from "@marcbachmann/cel-js";
import type { RE2JS } from "re2js";
import { messageOf } from "../model/errors.ts";
import { integerOf, isLongInteger, isObject } from "../model/json.ts";

/** The most parts that one expression may have. More would overflow the stack of the checker. */
export const MAX_EXPRESSION_NODES = 2_000;
const MAX_CACHED_PATTERNS = 1_000;

const LOOPS = new Set(["all", "exists", "exists_one", "map", "filter"]);

/** The library's own `matches` backtracks and cannot be replaced, so calls to it are given this name. */
export const MATCHES = "matches_re2";

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};

let root: Environment | undefined;
let re2: typeof RE2JS | undefined;
const patterns = new Map<string, RE2JS>();

/** CEL in which `matches` is RE2, and ints and doubles mix: JSON has only one kind of number. */
export function newEnvironment(): Environment {
  if (root) return root.clone();
  root = new Environment({ homogeneousAggregateLiterals: false, limits: { maxAstNodes: MAX_EXPRESSION_NODES } });
  const matches = (text: string, pattern: string): boolean => compileRe2(pattern).test(text);
  root.registerFunction(`string.${MATCHES}(string): bool`, matches, { async: false });
  root.registerFunction("matches(string, string): bool", matches, { async: false });
  root.registerOperator("double == int", (a: number, b: bigint) => a === Number(b));
  root.registerOperator("double % int", (a: number, b: bigint) => a % Number(b));
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    root.registerOperator(`double ${operator} int: double`, (a: number, b: bigint) => apply(a, Number(b)));
    root.registerOperator(`int ${operator} double: double`, (a: bigint, b: number) => apply(Number(a), b));
  }
  return root.clone();
}

/** Must come before these expressions are checked or run. */
export async function loadRe2For(texts: string[]): Promise<void> {
  if (texts.some((text) => text.includes("matches"))) re2 ??= (await import("re2js")).RE2JS;
}

export function parseCel(environment: Environment, text: string): ParseResult {
  const expression = environment.parse(text);
  for (const node of nodesOf(expression.ast)) {
    if (node.op === "rcall" && node.args[0] === "matches") node.args[0] = MATCHES;
  }
  return expression;
}

/** The pattern of a call to `matches`, where it is written out. */
export function literalPattern(node: ASTNode): ASTNode | undefined {
  const isMatch = (node.op === "rcall" && node.args[0] === MATCHES) ||
    (node.op === "call" && node.args[0] === "matches");
  const pattern = isMatch ? childrenOf(node)[1] : undefined;
  return pattern?.op === "value" && typeof pattern.args === "string" ? pattern : undefined;
}

export function compileRe2(pattern: string): RE2JS {
  if (patterns.size >= MAX_CACHED_PATTERNS) patterns.clear();
  try {
    return patterns.getOrInsertComputed(pattern, () => re2!.compile(pattern));
  } catch (error) {
    throw new Error(`the pattern is not valid RE2 (${messageOf(error).replace("error parsing regexp: ", "")})`);
  }
}

export function isLoop(node: ASTNode): node is ASTNode & { op: "rcall" } {
  return node.op === "rcall" && LOOPS.has(node.args[0]);
}

/** A node's operands, the receiver of a method first. */
export function childrenOf(node: ASTNode): ASTNode[] {
  if (node.op === "value" || node.op === "id") return [];
  return nodesAmong(node.args, []);
}

function nodesAmong(part: unknown, found: ASTNode[]): ASTNode[] {
  if (Array.isArray(part)) part.forEach((inner) => nodesAmong(inner, found));
  else if (typeof part !== "string") found.push(part as ASTNode);
  return found;
}

/** A node and all below it, parents first. */
export function nodesOf(node: ASTNode, found: ASTNode[] = []): ASTNode[] {
  found.push(node);
  for (const child of childrenOf(node)) nodesOf(child, found);
  return found;
}

/**
 * JSON as the library needs it. It tells types by `constructor`, so an object with that key becomes a Map, and a long
 * integer becomes an int. A value that holds neither is not copied.
 */
export function toCel(value: unknown): unknown {
  if (!needsConversion(value)) return value;
  if (isLongInteger(value)) return BigInt(value.rawJSON);
  if (Array.isArray(value)) return value.map(toCel);
  return new Map(Object.entries(value as object).map(([key, member]) => [key, toCel(member)]));
}

function needsConversion(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some(needsConversion);
  for (const key in value) if (key === "constructor" || needsConversion(value[key as never])) return true;
  return isLongInteger(value);
}

/** A result as JSON holds it. Timestamps and durations become text. */
export function fromCel(value: unknown): unknown {
  if (typeof value === "bigint") return integerOf(String(value));
  if (Array.isArray(value)) return value.map(fromCel);
  if (!isObject(value)) return value;
  if (value instanceof Date) return value.toISOString();
  if (!(value instanceof Map) && Symbol.toStringTag in value) return String(value);
  return Object.fromEntries(entriesOf(value).map(([key, member]) => [key, fromCel(member)]));
}

/** The members of a CEL map or record. A record may have them as getters of its class. */
export function entriesOf(value: object): [string, unknown][] {
  if (value instanceof Map) return [...value];
  const entries: [string, unknown][] = [];
  for (const key in value) entries.push([key, value[key as never]]);
  return entries.filter(([, member]) => member !== undefined);
}
