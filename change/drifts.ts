import { argumentsOf } from "../base/model/calls.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { Outcome } from "../base/model/outcome.ts";
import type { CallStatus, SamplePart } from "../base/model/sample.ts";
import { type Arguments, changedArguments } from "./argument_drift.ts";
import { sameJson, without } from "./arguments.ts";
import { answered, type CaseResults, type SharedPair } from "./case_results.ts";
import { upgradeCalls } from "./format_1.ts";
import { distinct, sameSet } from "./sets.ts";
import type { FactsOf } from "./tool_facts.ts";
import type { Drift } from "./types.ts";

type Trace = NonNullable<Outcome["calls"]>;
/** A drift before its evidence is weighed. */
export type BareDrift = Omit<Drift, "rose" | "unconfirmed">;

type Difference = Pick<Drift, "kind" | "paths">;

/** One call of a tool. `place` counts the turns, and only those of calls whose order is compared. */
interface PlacedCall extends Arguments {
  place: number;
  status?: CallStatus;
}

/** The tool calls of at least one sample are known. */
export function isTraced(results: CaseResults): boolean {
  return results.outcomes.some((outcome) => traceOf(outcome, results));
}

/** The case is traced, but some sample that answered may have made calls that are not known. */
export function isPartlyTraced(results: CaseResults): boolean {
  const lacksCalls = (outcome: Outcome) => outcome.unknown?.calls !== undefined || !traceOf(outcome, results);
  return isTraced(results) && results.outcomes.filter(answered).some(lacksCalls);
}

/** What one side did with a tool in some sample, and the other side in none. */
export function driftsOf({ id, baseline, candidate }: SharedPair, factsOf: FactsOf): BareDrift[] {
  const [before, after] = [tracesOf(baseline, candidate), tracesOf(candidate, baseline)];
  if (before.length === 0 || after.length === 0) return [];
  const all = [...before, ...after];
  if (all.every((trace) => sameTrace(trace, all[0]))) return [];

  const tools = distinct(all.flat().map(({ tool }) => tool));
  const [countsBefore, countsAfter] = [before.map(countCalls), after.map(countCalls)];
  const countDrifts = new Map(tools.map((tool) => [tool, countDrift(tool, countsBefore, countsAfter)]));
  // An extra call would shift all that follow it, so order is compared among the tools whose counts held.
  const steadyCalls = (trace: Trace) => callsByTool(trace.filter(({ tool }) => !countDrifts.get(tool)), factsOf);
  const [callsBefore, callsAfter] = [before.map(steadyCalls), after.map(steadyCalls)];

  return tools.flatMap((tool) => {
    const kind = countDrifts.get(tool);
    const own = (calls: Map<string, PlacedCall[]>) => calls.get(tool) ?? [];
    const differences = kind ? [{ kind, paths: [] }] : callDrifts(callsBefore.map(own), callsAfter.map(own));
    return differences.filter(({ kind }) => !mayBeAGap(kind, baseline, candidate))
      .map((difference) => ({ case_id: id, tool, effect: factsOf(tool).effect, ...difference }));
  });
}

export function traceOf(outcome: Outcome, { promptOnly }: CaseResults): Trace | undefined {
  if (!answered(outcome)) return undefined;
  return outcome.calls ?? (promptOnly ? [] : undefined);
}

/** A difference that is only what one record lacks. A call that the candidate is seen to add always counts. */
function mayBeAGap(kind: Drift["kind"], baseline: CaseResults, candidate: CaseResults): boolean {
  const lacks = ({ outcomes }: CaseResults, part: SamplePart): boolean =>
    outcomes.some((outcome) => answered(outcome) && outcome.unknown?.[part] !== undefined);
  if (kind === "removed" || kind === "count") return lacks(candidate, "calls");
  return kind === "args" && lacks(baseline, "arguments") !== lacks(candidate, "arguments");
}

function tracesOf(results: CaseResults, otherSide: CaseResults): Trace[] {
  const traces = results.outcomes.map((outcome, index) => {
    const trace = traceOf(outcome, results);
    if (!trace || outcome.from_format !== 1) return trace;
    const others = otherSide.outcomes.flatMap(({ calls, from_format }) => calls && !from_format ? [calls] : []);
    // Samples of the same number are held together first, as they are the same when both sides read one file.
    if (others[index] && sameTrace(trace, others[index])) return trace;
    return upgradeCalls(trace, [...others.slice(index), ...others.slice(0, index)]);
  });
  return traces.filter((trace) => trace !== undefined);
}

function sameTrace(a: Trace, b: Trace): boolean {
  const isSame = ({ tool, args, status, turn }: Trace[number], i: number): boolean =>
    tool === b[i].tool && status === b[i].status && turn === b[i].turn && sameJson(args, b[i].args);
  return a.length === b.length && a.every(isSame);
}

function countCalls(trace: Trace): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { tool } of trace) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  return counts;
}

function countDrift(
  tool: string,
  before: Map<string, number>[],
  after: Map<string, number>[],
): Drift["kind"] | undefined {
  const was = before.map((counts) => counts.get(tool) ?? 0);
  const is = after.map((counts) => counts.get(tool) ?? 0);
  if (was.every((count) => count === 0)) return "added";
  if (is.every((count) => count === 0)) return "removed";
  return sameSet(was, is) ? undefined : "count";
}

function callsByTool(trace: Trace, factsOf: FactsOf): Map<string, PlacedCall[]> {
  const calls = new Map<string, PlacedCall[]>();
  const places = new Map<unknown, number>();
  for (const call of trace) {
    const { tool, args, status, turn } = call;
    const place = places.getOrInsert(turn ?? call, places.size);
    const value = without(argumentsOf(args), factsOf(tool).ignored) ?? {};
    calls.getOrInsert(tool, []).push({ value, text: canonicalJson(value), place, status });
  }
  return calls;
}

/** How the order, arguments and statuses of one tool's calls differ. Each side has a list of calls for each of its samples. */
function callDrifts(before: PlacedCall[][], after: PlacedCall[][]): Difference[] {
  const paths = changedArguments(before, after);
  // The same calls of one tool in another order are a change of order, not of arguments.
  const orderOf = (calls: PlacedCall[]) =>
    calls.map(({ place, text }) => paths.length ? `${place}` : place + text).sort().join();
  const differences: Difference[] = [];
  if (!sameSet(before.map(orderOf), after.map(orderOf))) differences.push({ kind: "order", paths: [] });
  if (paths.length > 0) differences.push({ kind: "args", paths });
  if (endsDifferently(before, after) || endsDifferently(after, before)) differences.push({ kind: "status", paths: [] });
  return differences;
}

/** In some sample the calls ended as they are known to have in none of the others. */
function endsDifferently(samples: PlacedCall[][], others: PlacedCall[][]): boolean {
  const isKnown = (calls: PlacedCall[]) => calls.every(({ status }) => status);
  const endingOf = (calls: PlacedCall[]) => calls.map(({ status }) => status).sort().join();
  const endings = new Set(others.map(endingOf));
  return others.every(isKnown) && samples.some((calls) => isKnown(calls) && !endings.has(endingOf(calls)));
}
