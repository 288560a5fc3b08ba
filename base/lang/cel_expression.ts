import { withTimeLimit } from "../host/time_limit.ts";
import {
  compileRe2,
  fromCel,
  isLoop,
  literalPattern,
  loadRe2For,
  newEnvironment,
  nodesOf,
  parseCel,
  toCel,
} from "./cel.ts";
import { makeConversionsStrict } from "./cel_conversions.ts";

/** A checked CEL expression over plain JSON values. It throws when it cannot be evaluated. */
type Expression = (values: Record<string, unknown>) => unknown;

/** How long an expression outside a policy may loop. A policy counts steps instead. */
const MAX_EXPRESSION_MS = 1_000;

/** Compiles an expression whose variables are untyped JSON. Throws if it does not parse or names another variable. */
export async function compileExpression(text: string, variables: string[]): Promise<Expression> {
  await loadRe2For([text]);
  const environment = newEnvironment();
  for (const name of variables) environment.registerVariable(name, "dyn");
  if (/\b(variables|metadata)[.[]/.test(text)) {
    for (const type of ["int", "double", "bool"]) environment.registerOperator(`string == ${type}`, textEquals);
  }
  const expression = parseCel(environment, text);
  const { error } = expression.check();
  if (error) throw error;
  makeConversionsStrict(expression.ast);
  const nodes = nodesOf(expression.ast);
  for (const pattern of nodes.map(literalPattern)) if (pattern) compileRe2(pattern.args as string);
  const used = variables.filter((name) => nodes.some((node) => node.op === "id" && node.args === name));
  const run: Expression = (values) =>
    fromCel(expression(Object.fromEntries(used.map((name) => [name, toCel(values[name])]))));
  // One loop is bounded by its list, and is spared the cost of the guard.
  if (nodes.filter(isLoop).length < 2) return run;
  return (values) => withTimeLimit(MAX_EXPRESSION_MS, "the CEL expression", () => run(values));
}

/** A table's cells are text, so `"42" != 42` would let through the very value that a case forbids. */
function textEquals(text: string, value: bigint | number | boolean): boolean {
  const isSpelt = typeof value === "boolean"
    ? text.trim().toLowerCase() === String(value)
    : /\d/.test(text) && Number(text) === Number(value);
  if (!isSpelt) return false;
  throw new Error(`it compares the text "${text}" with ${value}; convert one side with string(), int() or double()`);
}
