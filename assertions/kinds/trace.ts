import * as v from "valibot";
import { anyMapping, filledText } from "../../base/lang/value_shapes.ts";
import { isObject, type Json } from "../../base/model/json.ts";
import type { Reply, SamplePart, Step } from "../../base/model/sample.ts";
import { count } from "../../base/model/text.ts";
import { AssertionFailure, type AssertionKind, type Checker, defineKind, quote, whole } from "../kind.ts";
import { inAnyType, includes, type Likeness } from "../matching_arguments.ts";
import { schemaField, schemaOf, validatorOf } from "./json.ts";

/** Without a trace, "it called no such tool" is unknown, and must not pass. */
export function traceOf({ trace }: Reply): Step[] {
  if (!trace) throw new AssertionFailure("the sample recorded no trace");
  return trace;
}

/** What a record lacks may be the very thing that an assertion looks for, so it can then give no verdict. */
export function requireKnown({ unknown }: Reply, part: SamplePart): void {
  if (unknown?.[part]) throw new Error(`the sample's ${part} cannot be known: ${unknown[part]}`);
}

/** In a sample that lacks some arguments, only those that have their names are whole. */
function hasArguments({ unknown }: Reply, call: Step): boolean {
  return !unknown?.arguments || isObject(call.input);
}

/** For a verdict that one more call, or the arguments of one of these, could overturn. */
function requireAllSeen(reply: Reply, calls: Step[]): void {
  requireKnown(reply, "calls");
  if (!calls.every((call) => hasArguments(reply, call))) requireKnown(reply, "arguments");
}

function callsOf(reply: Reply, name: string): Step[] {
  const calls = traceOf(reply).filter((step) => step.type === "tool" && step.name === name);
  const unread = calls.length === 0 &&
    reply.violations?.find(({ kind, tool }) =>
      kind === "missing_tool_name" || (kind === "malformed_step" && tool === name)
    );
  if (unread) throw new AssertionFailure(`a step that could not be read may be a call of "${name}": ${unread.message}`);
  return calls;
}

/** A call counts towards `min` if its arguments are `alike`, and towards `max` whatever their types. */
function called(name: string, args: Json | undefined, min: number, max: number, alike: Likeness): Checker {
  const how = args ? ` with ${quote(args)}` : "";
  return (reply: Reply) => {
    const calls = callsOf(reply, name);
    const matching = (alike: Likeness) =>
      calls.filter(({ input = {} }) => !args || includes(input, args, alike)).length;
    const most = matching(inAnyType);
    const times = most > max ? most : matching(alike);
    const isSettled = times > max || (times >= min && max === Infinity);
    if (!isSettled) requireAllSeen(reply, args ? calls : []);
    const often = times === 0 ? "never called" : times === 1 ? "called once" : `called ${times} times`;
    return { passed: times >= min && times <= max, message: `"${name}" was ${often}${how}` };
  };
}

export const toolCalled: AssertionKind = defineKind({
  needs_trace: true,
  fields: {
    name: filledText,
    min_times: v.optional(whole, 1),
    max_times: v.optional(whole),
    args: v.optional(anyMapping),
  },
  problem({ min_times, max_times }) {
    if (min_times === 0 && max_times === undefined) return 'with "min_times: 0" it cannot fail\nadd "max_times"';
    if (min_times > (max_times ?? Infinity)) return '"max_times" is below "min_times", which is 1 by default';
  },
  subject({ name, args, min_times, max_times }) {
    const call = args ? `${quote(name)} ${quote(args)}` : quote(name);
    if (max_times !== undefined) return `${call} ${min_times} to ${max_times} times`;
    return min_times > 1 ? `${call} ${min_times}+ times` : call;
  },
  prohibits: "negated",
  compile: ({ name, args, min_times, max_times = Infinity }, _dir, alike) =>
    called(name, args, min_times, max_times, alike),
});

export const toolNotCalled: AssertionKind = defineKind({
  needs_trace: true,
  fields: { name: filledText, args: v.optional(anyMapping) },
  prohibits: "plain",
  compile: ({ name, args }) => called(name, args, 0, 0, inAnyType),
});

export const toolArgsMatch: AssertionKind = defineKind({
  needs_trace: true,
  fields: {
    name: filledText,
    args: v.optional(anyMapping),
    schema: v.optional(schemaField),
    match: v.optional(v.picklist(["any", "all"]), "any"),
  },
  problem: ({ args, schema }) => !args && !schema && 'give "args" or "schema"',
  content: (spec, dir) => ({ ...spec, schema: schemaOf(spec.schema, dir) }),
  async compile({ name, args, schema, match }, dir, alike) {
    const validate = await validatorOf(schema, dir);
    const differs = `the arguments lack ${quote(args)}`;
    return (reply) => {
      const calls = callsOf(reply, name);
      const seen = calls.filter((call) => hasArguments(reply, call));
      const reasons = seen.flatMap(({ input = {} }) =>
        (args && !includes(input, args, alike) ? differs : validate(input)) ?? []
      );
      const passed = match === "all" ? reasons.length === 0 : reasons.length < seen.length;
      const isSettled = match === "all" ? !passed : passed;
      if (!isSettled) requireAllSeen(reply, calls);
      if (calls.length === 0) return { passed: false, message: `"${name}" was never called` };
      return { passed, message: `in a call of "${name}", ${passed ? "the arguments match" : reasons[0]}` };
    };
  },
});

export const noUndeclaredTools: AssertionKind = defineKind({
  needs_trace: true,
  fields: {},
  prohibits: "plain",
  compile: () => (reply, { tools }) => {
    // A target without `tools` has no violations recorded, yet each of its calls is undeclared.
    const stray = traceOf(reply).find((step) => step.type === "tool" && !tools?.some(({ name }) => name === step.name));
    const message = stray?.name
      ? `"${stray.name}" was called, ${tools ? "but is not declared" : 'and the target declares no "tools"'}`
      : reply.violations?.find((violation) => violation.kind !== "invalid_args")?.message;
    if (!stray && !message) requireKnown(reply, "calls");
    return {
      passed: !stray && !message,
      message: message ?? (stray ? "a call names no tool" : "each tool is declared"),
    };
  },
});

export const maxSteps: AssertionKind = defineKind({
  needs_trace: true,
  fields: { value: whole, step_type: v.optional(v.picklist(["all", "tool", "model", "final"]), "all") },
  subject: ({ value, step_type }) => step_type === "all" ? `${value}` : `${value} (${step_type})`,
  compile: ({ value, step_type }) => (reply) => {
    const steps = traceOf(reply).filter(({ type }) =>
      step_type === "all" ? type !== "user" : type === step_type
    ).length;
    if (steps <= value) requireKnown(reply, "calls");
    return {
      passed: steps <= value,
      message: `it took ${count(steps, step_type === "all" ? "step" : `${step_type} step`)}`,
    };
  },
});

export const toolOrder: AssertionKind = defineKind({
  needs_trace: true,
  fields: { names: v.array(filledText) },
  subject: ({ names }) => names.join(" → ") || "[]",
  compile: ({ names }) => (reply) => {
    const calls = traceOf(reply).filter((step) => step.type === "tool");
    if (names.length === 0) {
      if (calls.length === 0) requireKnown(reply, "calls");
      return { passed: calls.length === 0, message: `it made ${count(calls.length, "tool call")}` };
    }
    const next = matchedInOrder(calls, names);
    if (next === names.length) return { passed: true, message: "the tools were called in that order" };
    requireKnown(reply, "calls");
    return { passed: false, message: `"${names[next]}" was not called${next ? ` after "${names[next - 1]}"` : ""}` };
  },
});

/** How many of the names were called one after another. A call does not come after one of its own turn. */
function matchedInOrder(calls: Step[], names: string[]): number {
  const usedTurns = new Set<number | undefined>();
  let next = 0;
  for (const { name, turn } of calls) {
    if (next === names.length || name !== names[next] || usedTurns.has(turn)) continue;
    if (turn !== undefined) usedTurns.add(turn);
    next++;
  }
  return next;
}
