import { isObject } from "../base/model/json.ts";
import type { Unknown } from "../base/model/sample.ts";
import { readResult, worse } from "./call_result.ts";
import { sinceUser } from "./messages.ts";
import { OpenCalls } from "./open_calls.ts";
import type { SpanNode } from "./span_tree.ts";
import { areTwoCalls, complete, type PlacedCall, SAME_CALL } from "./tool_calls.ts";
import type { Call, Message } from "./types.ts";

/** A call that a list of messages shows, with its result. */
interface Mention {
  call: Call;
  turn: object;
}

/**
 * Holds the calls of a trace against the messages that tell of them again: the prompts of later model calls, and the
 * replies of spans around those. They supply results and arguments, and calls whose own records are lost.
 */
export function addMentions(calls: PlacedCall[], told: Map<SpanNode, Message[]>, unknown: Unknown): void {
  const byId = Map.groupBy(calls, ({ call }) => call.id);
  byId.delete(undefined);
  for (const [node, messages] of told) {
    const mentions = mentionsIn(sinceUser(messages));
    const known = pairWithKnown(mentions, calls, byId, node);
    for (const mention of mentions) {
      const { call, turn } = mention;
      const placed = known.get(mention);
      if (placed) {
        if (!placed.request) complete(placed, call);
        placed.turn ??= turn === call ? undefined : turn;
        if (call.result === undefined || placed.shownTo) continue;
        placed.shownTo = node;
        showResult(placed.call, placed.ran ? call : asDenial(call) ?? call);
      } else if (call.name) {
        const lost: PlacedCall = { type: "tool", node, call, turn, lacksArguments: turn === call };
        calls.push(lost);
        if (call.id) byId.getOrInsert(call.id, []).push(lost);
      } else if (call.id) unknown.calls ??= "a prompt holds the result of a call that was not recorded";
    }
  }
}

/** How the Vercel AI SDK's spans tell of a call that was not approved. Without a reason, the model gets these words. */
function asDenial(shown: Call): Call | undefined {
  if (!isObject(shown.result)) return undefined;
  const { denied, reason = "Tool call execution denied.", ...others } = shown.result;
  return denied === true && Object.keys(others).length === 0
    ? { ...shown, result: reason, status: "rejected" }
    : undefined;
}

/** The result is what the model was shown. The tool's own record may still know better how it ended. */
function showResult(call: Call, shown: Call): void {
  call.status = worse(readResult(call.result, call.status).status, shown.status);
  // A span may leave out the `error` around the words that the model was shown.
  if (isObject(call.result) && call.result.error === shown.result) return;
  // Two calls of a tool that no id tells apart could be given each other's results.
  if (call.result === undefined || (shown.id !== undefined && shown.id === call.id)) call.result = shown.result;
}

/** A result whose request is not among the messages stands for its call, and is its own turn. */
function mentionsIn(messages: Message[]): Mention[] {
  const mentions: Mention[] = [];
  if (messages.length === 0) return mentions;
  const open = new OpenCalls();
  let turn: Message | undefined;
  for (const message of messages) {
    turn = message.role === "assistant" ? turn ?? message : undefined;
    const calls = message.calls.map((call) => ({ ...call }));
    for (const call of calls) mentions.push({ call, turn: turn ?? message });
    open.addTurn(calls);
    for (const result of message.results) {
      // Some tracers give a call the id of its item, and its result the id of the call.
      if (open.answer(result) || open.answer({ ...result, id: undefined })) continue;
      mentions.push({ call: result, turn: result });
    }
  }
  return mentions;
}

/** Pairs from the end, since a prompt may leave out older calls and ids may repeat. */
function pairWithKnown(
  mentions: Mention[],
  calls: PlacedCall[],
  byId: Map<string | undefined, PlacedCall[]>,
  teller: SpanNode,
): Map<Mention, PlacedCall> {
  const pairs = new Map<Mention, PlacedCall>();
  if (mentions.length === 0) return pairs;
  const claimed = new Set<PlacedCall>();
  const pair = (candidatesOf: (call: Call) => PlacedCall[] | undefined): void => {
    for (const mention of mentions.toReversed()) {
      if (pairs.has(mention)) continue;
      const candidates = candidatesOf(mention.call) ?? [];
      const free = candidates.filter((placed) => !claimed.has(placed) && !areTwoCalls(placed.call, mention.call));
      const placed = free.findLast((placed) => cameBefore(placed, teller)) ?? free.find(({ ran }) => ran);
      if (!placed) continue;
      pairs.set(mention, placed);
      claimed.add(placed);
    }
  };
  pair(({ id }) => byId.get(id));
  for (const { keyOf, isGuess } of SAME_CALL) {
    if (!isGuess || pairs.size === mentions.length) continue;
    const byKey = Map.groupBy(calls.filter((placed) => cameBefore(placed, teller)), ({ call }) => keyOf(call));
    pair((call) => call.name ? byKey.get(keyOf(call)) : undefined);
  }
  // A bare result can only be of a call that has no id to tell it by.
  pair(({ name }) => name ? undefined : calls.filter((placed) => !placed.call.id && cameBefore(placed, teller)));
  return pairs;
}

/** A model call tells of what came before it. A span around model calls tells of all that it holds. */
function cameBefore({ node, request }: PlacedCall, teller: SpanNode): boolean {
  if (teller.facts.kind === "agent") return true;
  return request?.model !== teller && (request?.model ?? node).span.start <= teller.span.start;
}
