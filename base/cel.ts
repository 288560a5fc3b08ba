import { Environment } from "cel-js";

/** A checked CEL expression over plain JSON values. It throws when it cannot be evaluated. */
export type Expression = (values: Record<string, unknown>) => unknown;

/** Compiles an expression whose variables are untyped JSON. Throws if it does not parse or names another variable. */
// deno-lint-ignore require-await
export async function compileExpression(text: string, variables: string[]): Promise<Expression> {
  const environment = new Environment();
  for (const name of variables) environment.registerVariable(name, "dyn");
  const expression = environment.parse(text);
  const { error } = expression.check();
  if (error) throw error;
  return expression;
}
