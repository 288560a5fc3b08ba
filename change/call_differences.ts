import { isEcho } from "../base/model/calls.ts";
import { asText, valueAt } from "../base/model/json.ts";
import type { CallStatus, Sample, Step } from "../base/model/sample.ts";
import { changedPaths, type ComparedCall, matchCalls } from "./match_calls.ts";
import type { FactsOf } from "./tool_facts.ts";

/** How the candidate behaved differently. It holds only the names of tools and the paths of arguments. */
export type Cause =
  /** It calls a tool that the baseline's sample did not, or calls it more often. */
  | { kind: "added" | "more"; tool: string }
  /** It never calls a tool that the baseline's sample did, or calls it less often. */
  | { kind: "removed" | "fewer"; tool: string }
  | { kind: "replaced"; tool: string; instead_of: string }
  /** `reworded` is for arguments that are sentences on both sides. */
  | { kind: "arguments" | "reworded"; tool: string; paths: string[] }
  | { kind: "status"; tool: string; status: CallStatus }
  | { kind: "order"; tool: string; ahead_of: string }
  /** The user said the same on both sides, and the same call came in an earlier or a later turn. */
  | { kind: "early" | "late"; tool: string }
  /** The calls are the same or unknown, and the answer is not. */
  | { kind: "answer" };

/** One difference between two samples. */
export interface Difference {
  cause: Cause;
  /** Where it is in each trace. On a side that made no such call, that is the step which came in its place. */
  baseline_step: number;
  candidate_step: number;
  /** For a call that only one side made: the candidate's step of the last call that both had made by then, or -1. */
  gap?: number;
}

/** Six words or more that end as a sentence does. A query or a command seldom does. */
const PROSE = /^(?:\S+\s+){5}[^]*[.!?]\s*$|[。！？]\s*$/;

/** Every difference in the calls of two samples. A call that a record may merely lack is none. */
export function callDifferences(baseline: Sample, candidate: Sample, factsOf: FactsOf): Difference[] {
  if (!baseline.trace || !candidate.trace) return [];
  const [before, after] = matchCalls(baseline, candidate, factsOf);
  const [old, now] = [new Turns(baseline.trace), new Turns(candidate.trace)];
  const added = unmatched(after, before, now, old).map(({ call, anchor, place, isFirst }): Difference => ({
    cause: { kind: isFirst ? "added" : "more", tool: call.tool },
    baseline_step: place,
    candidate_step: call.step,
    gap: anchor?.step ?? -1,
  }));
  const removed = unmatched(before, after, old, now).map(({ call, anchor, place, isFirst }): Difference => ({
    cause: { kind: isFirst ? "removed" : "fewer", tool: call.tool },
    baseline_step: call.step,
    candidate_step: place,
    gap: anchor?.match?.step ?? -1,
  }));
  const matched = after.filter(({ match }) => match);
  const overtaken = overtakenCalls(matched);
  const isScripted = old.saysTheSameAs(now);
  const changed = matched.flatMap((call) => {
    const { tool, step, match } = call;
    const turnsLater = isScripted ? now.at(step) - old.at(match!.step) : 0;
    const causes = changesOf(call, match!);
    // A call that moved to an earlier turn overtakes those between, which is no second difference.
    if (turnsLater !== 0) causes.push({ kind: turnsLater < 0 ? "early" : "late", tool });
    else if (overtaken.has(call)) causes.push({ kind: "order", tool, ahead_of: overtaken.get(call)!.tool });
    return causes.map((cause) => ({ cause, baseline_step: match!.step, candidate_step: step }));
  });
  return [...hasAllCalls(baseline) ? added : [], ...hasAllCalls(candidate) ? removed : [], ...changed]
    .sort((a, b) => a.candidate_step - b.candidate_step);
}

function hasAllCalls({ unknown, error }: Sample): boolean {
  return !unknown?.calls && error === undefined;
}

function changesOf(call: ComparedCall, match: ComparedCall): Cause[] {
  const { tool, status } = call;
  const paths = changedPaths(call, match);
  const isProse = (path: string) =>
    [call, match].map(({ args }) => valueAt(args, path)).every((text) => typeof text === "string" && PROSE.test(text));
  const substantial = paths.filter((path) => !isProse(path));
  if (substantial.length > 0) return [{ kind: "arguments", tool, paths: substantial }];
  if (status && match.status && status !== match.status) return [{ kind: "status", tool, status }];
  return paths.length > 0 ? [{ kind: "reworded", tool, paths }] : [];
}

/** For each call that now comes ahead of one that it used to follow, that one. Calls asked for together have no order. */
function overtakenCalls(calls: ComparedCall[]): Map<ComparedCall, ComparedCall> {
  const overtaken = new Map<ComparedCall, ComparedCall>();
  const wasAskedAt = (call: ComparedCall) => call.match!.asked_at;
  let earliestOfTheRest: ComparedCall | undefined;
  for (const together of [...Map.groupBy(calls, ({ asked_at }) => asked_at).values()].reverse()) {
    const later = earliestOfTheRest;
    for (const call of together) {
      if (later && wasAskedAt(later) < wasAskedAt(call)) overtaken.set(call, later);
      if (!earliestOfTheRest || wasAskedAt(call) < wasAskedAt(earliestOfTheRest)) earliestOfTheRest = call;
    }
  }
  return overtaken;
}

/** A call that only one side made. */
interface Unmatched {
  call: ComparedCall;
  /** The last call before it that both sides made. */
  anchor?: ComparedCall;
  /** The other side's step in its place. */
  place: number;
  /** The other side never called its tool. */
  isFirst: boolean;
}

function unmatched(calls: ComparedCall[], others: ComparedCall[], own: Turns, theirs: Turns): Unmatched[] {
  const otherTools = new Set(others.map(({ tool }) => tool));
  const found: Unmatched[] = [];
  let anchor: ComparedCall | undefined;
  for (const call of calls) {
    if (call.match) anchor = call;
    else {
      const turnsSince = own.at(call.step) - own.at(anchor?.step ?? -1);
      const place = theirs.moveAfter(anchor?.match?.step ?? -1, turnsSince);
      found.push({ call, anchor, place, isFirst: !otherTools.has(call.tool) });
    }
  }
  return found;
}

/** A trace as the user's messages divide it. */
class Turns {
  readonly #said: string[] = [];
  readonly #turnOfStep: number[];

  constructor(readonly trace: Step[]) {
    this.#turnOfStep = trace.map(({ type, input }) =>
      type === "user" ? this.#said.push(asText(input)) : this.#said.length
    );
  }

  /** How many messages the user had sent by a step. */
  at(step: number): number {
    return this.#turnOfStep[step] ?? 0;
  }

  saysTheSameAs(other: Turns): boolean {
    return this.#said.length === other.#said.length && this.#said.every((text, i) => text === other.#said[i]);
  }

  /** The agent's reply so many turns after a step, or its next call or its last reply if that comes sooner. */
  moveAfter(step: number, turns: number): number {
    let reply: number | undefined;
    for (let next = step + 1; next < this.trace.length; next++) {
      const { type, output } = this.trace[next];
      if (type === "tool") return next;
      if (type === "user" || !output || isEcho(this.trace, next)) continue;
      reply = next;
      if (this.at(next) >= this.at(step) + turns) break;
    }
    return reply ?? this.trace.length;
  }
}
