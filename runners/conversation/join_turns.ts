import { messagesIn } from "../../base/model/calls.ts";
import { asText } from "../../base/model/json.ts";
import type { Message } from "../../base/model/provider.ts";
import {
  type Reply,
  type Step,
  totalUsage,
  type TurnRecord,
  type Unknown,
  type Violation,
} from "../../base/model/sample.ts";
import { mergeOffered } from "../capture/merge_recordings.ts";
import { messagesOf } from "../turn.ts";

/** A turn whose steps have been checked. One that failed has no `output`. */
export type CheckedTurn = Partial<Reply> & Pick<TurnRecord, "input">;

/** One reply for a whole conversation: the last answer, all steps in order, and the sums of what was measured. */
export function joinTurns(turns: CheckedTurn[]): Partial<Reply> {
  const trace: Step[] = [];
  const records = turns.map((turn): TurnRecord => {
    const { trace: own, offered: _, reused: _reused, ...record } = turn;
    const start = trace.length;
    for (const step of stepsOf(turn, highestTurn(trace))) trace.push(step);
    return { ...record, steps: own && [start, trace.length] };
  });
  const isTraced = turns.some((turn) => turn.trace);
  const latencies = turns.flatMap(({ latency_ms }) => latency_ms ?? []);
  const violations = violationsIn(turns);
  const { output, output_is_json, state, provider, model, finish_reason, refusal, reused } = turns.at(-1) ?? {};
  return {
    output,
    output_is_json,
    state,
    provider,
    model,
    finish_reason,
    refusal,
    reused: turns.every((turn) => turn.reused === reused) ? reused : undefined,
    trace: isTraced ? trace : undefined,
    unknown: unknownIn(turns, isTraced),
    offered: mergeOffered(turns.map(({ offered }) => offered)),
    usage: totalUsage(turns),
    latency_ms: latencies.length === turns.length ? latencies.reduce((sum, one) => sum + one, 0) : undefined,
    violations: violations.length > 0 ? violations : undefined,
    turns: records,
  };
}

/**
 * The user's words, and then what the target did. Its own user steps are left out, since they repeat earlier turns. It
 * numbers its calls anew in each turn, so those numbers go on from `offset`.
 */
function stepsOf({ input, trace = [] }: CheckedTurn, offset: number): Step[] {
  const said = messagesIn(input, "user").map((words): Step => ({ type: "user", input: words }));
  const numbers = new Map<number, number>();
  const renumbered = (step: Step): Step =>
    step.turn === undefined ? step : { ...step, turn: numbers.getOrInsert(step.turn, offset + numbers.size + 1) };
  return [...said, ...trace.filter(({ type }) => type !== "user").map(renumbered)];
}

/** Each turn counts its calls from 0, and the conversation counts on. */
function violationsIn(turns: CheckedTurn[]): Violation[] {
  let calls = 0;
  return turns.flatMap(({ violations = [], trace = [] }) => {
    const earlier = calls;
    calls += trace.filter(({ type }) => type === "tool").length;
    return violations.map((one) => one.call === undefined ? one : { ...one, call: earlier + one.call });
  });
}

function highestTurn(trace: Step[]): number {
  return trace.reduce((highest, { turn = 0 }) => Math.max(highest, turn), 0);
}

function unknownIn(turns: CheckedTurn[], isTraced: boolean): Unknown | undefined {
  const unknown: Unknown = {};
  for (const [index, turn] of turns.entries()) {
    if (isTraced && !turn.trace) unknown.calls ??= `turn ${index + 1} recorded no steps`;
    for (const [part, why] of Object.entries(turn.unknown ?? {})) {
      unknown[part as keyof Unknown] ??= `in turn ${index + 1}, ${why}`;
    }
  }
  return Object.keys(unknown).length > 0 ? unknown : undefined;
}

/** What the user and the target told each other. */
export function saidIn(turns: CheckedTurn[]): Message[] {
  return turns.flatMap(({ input, output }) => [
    ...messagesOf(input),
    ...output === undefined ? [] : [{ role: "assistant", content: output }],
  ]);
}

/** The conversation as one text, in promptfoo's layout. */
export function transcriptOf(turns: CheckedTurn[]): string {
  const speaker = (role: string): string => role === "assistant" ? "Assistant" : "User";
  return saidIn(turns).map(({ role, content }) => `${speaker(role)}: ${asText(content)}`).join("\n---\n");
}
