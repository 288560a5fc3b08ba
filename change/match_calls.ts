import { argumentsOf, unknownFields } from "../base/model/calls.ts";
import { canonicalJson, type Json } from "../base/model/json.ts";
import { outcomeOf } from "../base/model/outcome.ts";
import type { CallStatus, Sample } from "../base/model/sample.ts";
import { differingPaths, without } from "./arguments.ts";
import { upgradeCalls } from "./format_1.ts";
import type { FactsOf } from "./tool_facts.ts";

/** A call of one sample, as it is compared with those of another. */
export interface ComparedCall {
  tool: string;
  /** Without those that are ignored. Absent where they were not recorded. */
  args?: Json;
  status?: CallStatus;
  /** Its index in the trace. */
  step: number;
  /** The step of the first call that was asked for together with it. */
  asked_at: number;
  /** The other sample's call that corresponds to it. */
  match?: ComparedCall;
}

/** A call with new arguments is held against this many of the tool's spare calls at most. */
const MAX_TRIED = 20;

/** The calls of two samples. Equal calls are matched first, wherever they are, and then calls of the same tool. */
export function matchCalls(baseline: Sample, candidate: Sample, factsOf: FactsOf): [ComparedCall[], ComparedCall[]] {
  const before = comparedCalls(baseline, candidate, factsOf);
  const after = comparedCalls(candidate, baseline, factsOf);
  const whole = ({ tool, args }: ComparedCall) => `${tool} ${canonicalJson(args)}`;
  matchBy(before, after, (call) => `${call.status} ${whole(call)}`);
  matchBy(before, after, whole);
  matchBy(before, after, ({ tool }) => tool, mostAlike);
  return [before, after];
}

/** The arguments in which a call differs from its match. */
export function changedPaths(call: ComparedCall, other: ComparedCall): string[] {
  return call.args === undefined || other.args === undefined ? [] : differingPaths(other.args, call.args);
}

function comparedCalls(sample: Sample, other: Sample, factsOf: FactsOf): ComparedCall[] {
  let { calls = [] } = outcomeOf(sample);
  if (sample.from_format === 1 && !other.from_format) calls = upgradeCalls(calls, [outcomeOf(other).calls ?? []]);
  const firstOfTurn = new Map<number, number>();
  return calls.map((call) => {
    const { tool, status, turn, step = 0 } = call;
    const isKnown = !unknownFields(call, sample.unknown).includes("args");
    const args = isKnown ? without(argumentsOf(call.args), factsOf(tool).ignored) ?? {} : undefined;
    return { tool, args, status, step, asked_at: turn === undefined ? step : firstOfTurn.getOrInsert(turn, step) };
  });
}

/** `choose` gives a call's match as an index among the spare calls with its key, which are listed last first. */
function matchBy(
  before: ComparedCall[],
  after: ComparedCall[],
  keyOf: (call: ComparedCall) => string,
  choose: (call: ComparedCall, spare: ComparedCall[]) => number = (_, spare) => spare.length - 1,
): void {
  const spareByKey = Map.groupBy(before.filter(({ match }) => !match).reverse(), keyOf);
  for (const call of after) {
    const spare = call.match ? undefined : spareByKey.get(keyOf(call));
    if (!spare?.length) continue;
    [call.match] = spare.splice(choose(call, spare), 1);
    call.match.match = call;
  }
}

function mostAlike(call: ComparedCall, spare: ComparedCall[]): number {
  const tried = spare.slice(-MAX_TRIED);
  const distances = tried.map((other) => changedPaths(call, other).length);
  return spare.length - tried.length + distances.lastIndexOf(Math.min(...distances));
}
