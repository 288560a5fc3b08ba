import { canonicalJson, isObject, type Json } from "../base/model/json.ts";
import { absorb } from "./span_facts.ts";
import { byStart, type SpanNode } from "./span_tree.ts";
import { withoutTwins } from "./twins.ts";
import type { Call } from "./types.ts";
import { decoded } from "./values.ts";

/** A tool call, with its own span or else that of the model call that asked for it. */
interface PlacedCall {
  call: Call;
  node: SpanNode;
}

/** Ways to find the span of a request, surest first. Without an id, a span must not end before the model was asked. */
const MATCHES: { keyOf(call: Call): string | undefined; byTime?: true }[] = [
  { keyOf: ({ id, name }) => id && `${id} ${name}` },
  { keyOf: ({ id }) => id },
  { keyOf: ({ name, args }) => canonicalJson([name, args]), byTime: true },
  { keyOf: ({ name }) => name, byTime: true },
];

/** Each tool call once, though it may show as a model's request, as a span, and again in later prompts. */
export function toolCalls(nodes: SpanNode[], models: SpanNode[]): PlacedCall[] {
  const spanned = toolSpans(nodes).map((node): PlacedCall => {
    const { call_id: id, tool: name, args, result } = node.facts;
    return { node, call: { id, name, args, result } };
  });
  const asked = models.flatMap((node) => node.facts.reply?.calls.map((call) => ({ node, call })) ?? []);
  const ran = new Map<Call, Call>();
  const claimed = new Set<PlacedCall>();
  for (const { keyOf, byTime } of MATCHES) {
    if (ran.size === asked.length) break;
    const waiting = Map.groupBy(spanned.filter((span) => !claimed.has(span)).reverse(), ({ call }) => keyOf(call));
    for (const { node, call } of asked) {
      const spans = !ran.has(call) && keyOf(call) && waiting.get(keyOf(call)) || [];
      while (byTime && spans.length > 0 && spans.at(-1)!.node.span.end < node.span.start) spans.pop();
      const span = spans.pop();
      if (!span) continue;
      claimed.add(span);
      ran.set(call, span.call);
      span.call.name ??= call.name;
      // A span may hold its arguments as a Python literal or by position, or not at all.
      if (!hasNames(span.call.args)) span.call.args = call.args ?? span.call.args;
    }
  }
  fillResults(models, ran);
  return [...spanned, ...asked.filter(({ call }) => !ran.has(call))];
}

/** A tool span inside one of the same call, as a client's and a server's are, adds to it and is no second call. */
function toolSpans(nodes: SpanNode[]): SpanNode[] {
  const spans: SpanNode[] = [];
  const outermost = new Map<SpanNode, SpanNode>();
  for (const node of nodes) {
    if (node.facts.kind !== "tool") continue;
    node.facts.args = unwrapped(decoded(node.facts.args), node.facts.parameters);
    const around = node.tool && outermost.get(node.tool)!;
    const agree = (key: "tool" | "call_id" | "args"): boolean => {
      const [inner, outer] = [node.facts[key], around!.facts[key]];
      return inner === undefined || outer === undefined || canonicalJson(inner) === canonicalJson(outer);
    };
    const hasSameId = around?.facts.call_id !== undefined && around.facts.call_id === node.facts.call_id;
    const isRepeat = around && agree("tool") && (hasSameId || (agree("call_id") && agree("args")));
    if (isRepeat) absorb(around.facts, node.facts);
    else spans.push(node);
    outermost.set(node, isRepeat ? around : node);
  }
  return withoutTwins(spans, ({ facts }) => canonicalJson([facts.tool, facts.args])).sort(byStart);
}

/** Python decorators record `{args, kwargs}`. */
function unwrapped(written: Json | undefined, parameters: string[] = []): Json | undefined {
  if (!isObject(written) || !Array.isArray(written.args) || !isObject(written.kwargs)) return written;
  const { args, kwargs } = written;
  if (args.length === 1 && isObject(args[0]) && !hasNames(kwargs)) return args[0];
  if (args.length > parameters.length) return hasNames(kwargs) ? { args, ...kwargs } : args;
  return { ...Object.fromEntries(args.map((value, index) => [parameters[index], value])), ...kwargs };
}

function hasNames(args: Json | undefined): boolean {
  return isObject(args) && Object.keys(args).length > 0;
}

/** A result that no span recorded is in the prompt of a later model call. */
function fillResults(models: SpanNode[], ran: Map<Call, Call>): void {
  const open = new Map<string | undefined, Call>();
  for (const { facts } of models) {
    const results = open.size > 0 ? facts.prompt?.().flatMap((message) => message.results) ?? [] : [];
    for (const { id, result } of results.reverse()) {
      const call = open.get(id);
      if (call) call.result = result;
      open.delete(id);
    }
    for (const request of facts.reply?.calls ?? []) {
      const call = ran.get(request) ?? request;
      if (request.id && call.result === undefined) open.set(request.id, call);
    }
  }
}
