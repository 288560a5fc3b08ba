import { toCel } from "../base/lang/cel.ts";
import { compileExpression } from "../base/lang/cel_expression.ts";
import { argumentsOf, callsIn, earlierTools, finishedBefore, unknownFields } from "../base/model/calls.ts";
import { messageOf } from "../base/model/errors.ts";
import { tryJson } from "../base/model/json.ts";
import type { Reply, SamplePart } from "../base/model/sample.ts";
import { AssertionFailure, type Checker, quote } from "./kind.ts";
import { requireKnown, traceOf } from "./kinds/trace.ts";
import type { GradingContext } from "./types.ts";

/** The calls as a policy's rules see them. `output` is the older name of `result`. */
function callsOf(reply: Reply, { input, tools }: GradingContext): object[] {
  const recorded = callsIn(traceOf(reply), input);
  const earlier = earlierTools(recorded);
  const finished = finishedBefore(recorded);
  const calls: object[] = recorded.map((call, index) => {
    const effect = tools?.find(({ name }) => name === call.tool)?.effect ?? "unknown";
    const [args, result] = [toCel(argumentsOf(call.args)), toCel(call.result)];
    const fields = { ...call, effect, args, result, output: result ?? null, earlier: earlier[index] };
    const defined = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    // Hidden from whatever walks a call, which would otherwise visit each earlier one again and again.
    const known = Object.defineProperty(defined, "before", { get: () => calls.slice(0, finished[index]) });
    const unknown = unknownFields(call, reply.unknown);
    for (const field of unknown.includes("result") ? [...unknown, "output"] : unknown) {
      const get = (): never => {
        throw new Error(`"${field}" is unknown for a call of "${call.tool}"`);
      };
      Object.defineProperty(known, field, { get, enumerable: false });
    }
    return known;
  });
  return calls;
}

const VARIABLES: Record<string, (reply: Reply, context: GradingContext) => unknown> = {
  output: (reply) => reply.output,
  json(reply) {
    const value = tryJson(reply.output);
    if (value === undefined) throw new AssertionFailure("the output is not JSON");
    return value;
  },
  trace: traceOf,
  calls: callsOf,
  tools: (reply) => traceOf(reply).filter(({ type }) => type === "tool").map(({ name = "" }) => name),
  state({ state }) {
    if (state === undefined) throw new Error('the reply has no "state"');
    return state;
  },
  usage: (reply) => reply.usage ?? {},
  latency_ms: (reply) => reply.latency_ms,
  input: (_, context) => context.input ?? null,
  variables: (_, context) => context.variables,
  metadata: (_, context) => context.metadata,
};

/** The parts of a sample that must be known for a variable to be read. A call guards its own fields. */
function partsBehind(name: string, source: string): SamplePart[] {
  if (name === "output" || name === "json") return ["output"];
  if (name === "usage") return ["usage"];
  if (name === "calls" || name === "tools") return ["calls"];
  if (name !== "trace") return [];
  const parts: SamplePart[] = ["calls"];
  if (/[."']input\b/.test(source)) parts.push("arguments");
  if (/[."'](output|status)\b/.test(source)) parts.push("results");
  return parts;
}

export async function celChecker(source: string): Promise<Checker> {
  const expression = await compileExpression(source, Object.keys(VARIABLES));
  const used = Object.entries(VARIABLES).filter(([name]) => source.includes(name));
  return (reply, context) => {
    const values: Record<string, unknown> = {};
    let lacking: unknown;
    for (const [name, read] of used) {
      try {
        for (const part of partsBehind(name, source)) requireKnown(reply, part);
        values[name] = read(reply, context);
      } catch (error) {
        // It matters only if the expression comes to need that variable.
        if (new RegExp(`(?<![.\\w"'])${name}\\b`).test(source)) lacking ??= error;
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
