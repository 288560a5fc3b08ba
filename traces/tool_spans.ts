import { canonicalJson, isObject, type Json } from "../base/model/json.ts";
import { pythonLiteral } from "./python_literal.ts";
import { absorb } from "./span_facts.ts";
import { byStart, type SpanNode } from "./span_tree.ts";
import { withoutTwins } from "./twins.ts";
import type { Facts } from "./types.ts";
import { decoded } from "./values.ts";

/** One span for each tool that ran, in order. A span inside one of the same call, as a server's is, only adds to it. */
export function toolSpans(nodes: SpanNode[]): SpanNode[] {
  const spans: SpanNode[] = [];
  const outermost = new Map<SpanNode, SpanNode>();
  for (const node of nodes) {
    if (node.facts.kind !== "tool") continue;
    node.facts.args = argumentsOf(node.facts);
    const around = node.tool && outermost.get(node.tool)!;
    const isRepeat = around !== undefined && isSameCall(around.facts, node.facts);
    if (isRepeat) absorb(around.facts, node.facts);
    else spans.push(node);
    outermost.set(node, isRepeat ? around : node);
  }
  return withoutPauses(withoutTwins(spans, callOf).sort(byStart));
}

function callOf({ facts }: SpanNode): string {
  return canonicalJson([facts.tool, facts.args]);
}

/** A call that waited for approval has a second span if it was taken up again, and otherwise no result. */
function withoutPauses(spans: SpanNode[]): SpanNode[] {
  if (!spans.some(({ facts }) => facts.awaitsApproval)) return spans;
  const resumed = new Map<string, number>();
  return spans.toReversed().filter((node) => {
    const key = node.facts.call_id ?? callOf(node);
    const later = resumed.get(key) ?? 0;
    const { awaitsApproval } = node.facts;
    resumed.set(key, awaitsApproval ? Math.max(0, later - 1) : later + 1);
    if (awaitsApproval) node.facts.result = undefined;
    return !awaitsApproval || later === 0;
  }).reverse();
}

function isSameCall(outer: Facts, inner: Facts): boolean {
  const agree = (key: "tool" | "call_id" | "args"): boolean =>
    inner[key] === undefined || outer[key] === undefined || canonicalJson(inner[key]) === canonicalJson(outer[key]);
  const hasSameId = outer.call_id !== undefined && outer.call_id === inner.call_id;
  return agree("tool") && (hasSameId || (agree("call_id") && agree("args")));
}

/** Python's tracers may record a `repr`, or a decorator's `{args, kwargs}`. */
function argumentsOf({ args: recorded, parameters = [] }: Facts): Json | undefined {
  const written = decoded(recorded);
  if (typeof written === "string" && written.startsWith("{'")) return pythonLiteral(written) ?? written;
  if (!isObject(written) || !Array.isArray(written.args) || !isObject(written.kwargs)) return written;
  const { args, kwargs } = written;
  if (args.length === 1 && isObject(args[0]) && !hasNames(kwargs)) return args[0];
  if (args.length > parameters.length) return hasNames(kwargs) ? { args, ...kwargs } : args;
  return { ...Object.fromEntries(args.map((value, index) => [parameters[index], value])), ...kwargs };
}

export function hasNames(args: Json | undefined): boolean {
  return isObject(args) && Object.keys(args).length > 0;
}
