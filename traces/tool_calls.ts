import { asText, canonicalJson, isObject, type Json } from "../base/model/json.ts";
import type { SpanNode } from "./span_tree.ts";
import { hasNames, toolSpans } from "./tool_spans.ts";
import type { Call, ToolEvent } from "./types.ts";
import { objectOf } from "./values.ts";

/** A tool call, with its own span or else that of the model call that tells of it. */
export interface PlacedCall extends ToolEvent {
  node: SpanNode;
  /** The model call whose reply asked for it, and its place in that reply. */
  request?: { model: SpanNode; index: number };
  /** The first span whose messages show its result. Later ones may shorten or clear it. */
  shownTo?: SpanNode;
}

/** Ways to tell that two records are of one call, surest first. */
export const SAME_CALL: { keyOf(call: Call): string | undefined; isGuess?: true }[] = [
  { keyOf: ({ id, name }) => id && `${id} ${name}` },
  { keyOf: ({ id }) => id },
  { keyOf: ({ name, args }) => canonicalJson([name, innermost(args)]), isGuess: true },
  { keyOf: ({ name }) => name, isGuess: true },
];

/** Each tool call once, though it may show both as a model's request and as a span. */
export function toolCalls(nodes: SpanNode[], models: SpanNode[]): PlacedCall[] {
  const spanned = toolSpans(nodes).map((node): PlacedCall => {
    const { call_id: id, tool: name, args, result, status } = node.facts;
    return {
      type: "tool",
      node,
      call: { id, name, args, result, status },
      ran: true,
      lacksArguments: args === undefined,
    };
  });
  let asked = models.flatMap(requestsOf);
  for (const { keyOf, isGuess } of SAME_CALL) {
    if (asked.length === 0) break;
    const waiting = Map.groupBy(spanned.filter((span) => !span.request).reverse(), ({ call }) => keyOf(call));
    waiting.delete(undefined);
    asked = asked.filter((request) => {
      const spans = waiting.get(keyOf(request.call)) ?? [];
      // Without an id, a span must not end before the model was asked.
      while (isGuess && spans.length > 0 && spans.at(-1)!.node.span.end < request.node.span.start) spans.pop();
      if (spans.length === 0 || areTwoCalls(spans.at(-1)!.call, request.call)) return true;
      const span = spans.pop()!;
      span.request = request.request;
      span.turn = request.turn;
      complete(span, request.call);
      return false;
    });
  }
  return [...withoutAskedHandoffs(spanned, asked), ...asked];
}

/** A handoff's span is not a second call, where the model call beside it asked for a tool that has no span. */
function withoutAskedHandoffs(spanned: PlacedCall[], asked: PlacedCall[]): PlacedCall[] {
  const askedBeside = Map.groupBy(asked, ({ node }) => node.parent);
  return spanned.filter(({ node }) => !(node.facts.isHandoff && askedBeside.get(node.parent)?.pop()));
}

/** A framework may give a call another id, or add to its arguments. One that differs in both is another call. */
export function areTwoCalls(a: Call, b: Call): boolean {
  if (a.id === undefined || b.id === undefined || a.id === b.id) return false;
  const [mine, theirs] = [objectOf(a.args), objectOf(b.args)];
  return Object.keys(mine).some((key) => Object.hasOwn(theirs, key) && asText(mine[key]) !== asText(theirs[key]));
}

function requestsOf(model: SpanNode): PlacedCall[] {
  const { calls = [], results = [] } = model.facts.reply ?? {};
  return calls.map((call, index) => {
    const turn = call.hosted ? call : model;
    const placed: PlacedCall = { type: "tool", node: model, call, turn, request: { model, index } };
    const result = call.id && results.find(({ id }) => id === call.id);
    if (result) Object.assign(call, { result: result.result, status: result.status });
    return placed;
  });
}

/** Adds what the model's own request says. A span may hold its arguments by position, wrapped, cut, or not at all. */
export function complete(placed: PlacedCall, request: Call): void {
  const { call } = placed;
  call.id = request.id ?? call.id;
  call.name ??= request.name;
  if (request.args === undefined) return;
  const isWrapped = innermost(call.args) !== call.args &&
    canonicalJson(innermost(call.args)) === canonicalJson(innermost(request.args));
  if (!hasNames(call.args) || isWrapped) call.args = request.args;
  placed.lacksArguments = false;
}

/** Arguments without the wrappers, like `{input: {…}}`, that a framework may put around them. */
function innermost(args: Json | undefined): Json | undefined {
  const members = isObject(args) ? Object.values(args) : [];
  return members.length === 1 && isObject(members[0]) ? innermost(members[0]) : args;
}
