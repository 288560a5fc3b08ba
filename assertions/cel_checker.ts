import { compileExpression } from "../base/lang/cel_expression.ts";
import { messageOf } from "../base/model/errors.ts";
import { tryJson } from "../base/model/json.ts";
import type { Reply } from "../base/model/sample.ts";
import { AssertionFailure, type Checker, quote } from "./kind.ts";
import { traceOf } from "./kinds/trace.ts";
import type { GradingContext } from "./types.ts";

const callsOf = (reply: Reply) => traceOf(reply).filter((step) => step.type === "tool");

const VARIABLES: Record<string, (reply: Reply, context: GradingContext) => unknown> = {
  output: (reply) => reply.output,
  json(reply) {
    const value = tryJson(reply.output);
    if (value === undefined) throw new AssertionFailure("the output is not JSON");
    return value;
  },
  trace: traceOf,
  calls: (reply) =>
    callsOf(reply).map(({ name = "", input = {}, output = null }) => ({ tool: name, args: input, output })),
  tools: (reply) => callsOf(reply).map(({ name = "" }) => name),
  usage: (reply) => reply.usage ?? {},
  latency_ms: (reply) => reply.latency_ms,
  input: (_, context) => context.input ?? null,
  variables: (_, context) => context.variables,
  metadata: (_, context) => context.metadata,
};

export async function celChecker(source: string): Promise<Checker> {
  const expression = await compileExpression(source, Object.keys(VARIABLES));
  const used = Object.entries(VARIABLES).filter(([name]) => source.includes(name));
  return (reply, context) => {
    const values: Record<string, unknown> = {};
    let lacking: AssertionFailure | undefined;
    for (const [name, read] of used) {
      try {
        values[name] = read(reply, context);
      } catch (error) {
        // It matters only if the expression comes to need that variable.
        if (new RegExp(`(?<![.\\w"'])${name}\\b`).test(source)) lacking ??= error as AssertionFailure;
      }
    }
    let passed: unknown;
    try {
      passed = expression(values);
    } catch (error) {
      throw lacking ?? new Error(messageOf(error).split("\n")[0]);
    }
    if (typeof passed !== "boolean") throw new Error(`it gave ${quote(String(passed))}, not true or false`);
    return { passed, message: `the expression is ${passed}` };
  };
}
