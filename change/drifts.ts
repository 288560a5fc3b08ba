import { canonicalJson, type Json } from "../base/model/json.ts";
import type { Outcome } from "../base/model/outcome.ts";
import { argumentsOf, differingPaths, sameJson, without } from "./arguments.ts";
import { answered, type CaseResults, type SharedPair } from "./case_results.ts";
import { distinct, sameSet } from "./sets.ts";
import type { ToolFacts } from "./tool_facts.ts";
import type { Drift } from "./types.ts";

type Trace = NonNullable<Outcome["calls"]>;

/** One call of a tool. `place` counts only the calls whose order is compared. */
interface Use {
  args: Json;
  text: string;
  place: number;
}

/** To name the arguments that differ, a sample is held against this many of the other side's at most. */
const NEAREST_OF = 20;

/** The tool calls of at least one sample are known. */
export function isTraced(results: CaseResults): boolean {
  return results.outcomes.some((outcome) => traceOf(outcome, results));
}

/** What one side did with a tool in some sample, and the other side in none. */
export function driftsOf({ id, baseline, candidate }: SharedPair, factsOf: (tool: string) => ToolFacts): Drift[] {
  let before = tracesOf(baseline);
  let after = tracesOf(candidate);
  if (before.length === 0 || after.length === 0) return [];
  const touched = touchedTools(before.concat(after));
  if (touched?.length === 0) return [];
  if (touched) {
    const narrow = (trace: Trace) => trace.filter(({ tool }) => touched.includes(tool));
    before = before.map(narrow);
    after = after.map(narrow);
  }

  const [countsBefore, countsAfter] = [before.map(countCalls), after.map(countCalls)];
  const tools = distinct([...countsBefore, ...countsAfter].flatMap((counts) => [...counts.keys()]));
  const recounts = new Map(tools.map((tool) => [tool, recount(tool, countsBefore, countsAfter)]));
  const usesIn = (trace: Trace) => usesByTool(trace.filter(({ tool }) => !recounts.get(tool)), factsOf);
  const [usesBefore, usesAfter] = [before.map(usesIn), after.map(usesIn)];

  const drifts: Drift[] = [];
  for (const [tool, recounted] of recounts) {
    const add = (kind: Drift["kind"], paths: string[] = []) =>
      drifts.push({ case_id: id, tool, effect: factsOf(tool).effect, kind, paths });
    if (recounted) {
      add(recounted);
      continue;
    }
    const was = usesBefore.map((uses) => uses.get(tool) ?? []);
    const is = usesAfter.map((uses) => uses.get(tool) ?? []);
    const paths = changedArguments(was, is);
    // The same calls of one tool in another order are a change of order, not of arguments.
    const placing = (uses: Use[]) => uses.map(({ place, text }) => paths.length ? place : place + text).join();
    if (!sameSet(was.map(placing), is.map(placing))) add("order");
    if (paths.length) add("args", paths);
  }
  return drifts;
}

function traceOf(outcome: Outcome, { promptOnly }: CaseResults): Trace | undefined {
  return answered(outcome) ? outcome.calls ?? (promptOnly ? [] : undefined) : undefined;
}

function tracesOf(results: CaseResults): Trace[] {
  return results.outcomes.map((outcome) => traceOf(outcome, results)).filter((trace) => trace !== undefined);
}

/** A short cut for the usual case: when all traces call the same tools in turn, the ones whose arguments vary. */
function touchedTools(traces: Trace[]): string[] | undefined {
  const first = traces[0];
  const touched: string[] = [];
  for (const trace of traces) {
    if (trace === first) continue;
    if (trace.length !== first.length) return undefined;
    for (let i = 0; i < trace.length; i++) {
      const { tool, args } = trace[i];
      if (tool !== first[i].tool) return undefined;
      if (!sameJson(args, first[i].args) && !touched.includes(tool)) touched.push(tool);
    }
  }
  return touched;
}

function countCalls(trace: Trace): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { tool } of trace) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  return counts;
}

function recount(tool: string, before: Map<string, number>[], after: Map<string, number>[]): Drift["kind"] | undefined {
  const was = before.map((counts) => counts.get(tool) ?? 0);
  const is = after.map((counts) => counts.get(tool) ?? 0);
  if (!was.some(Boolean)) return "added";
  if (!is.some(Boolean)) return "removed";
  return sameSet(was, is) ? undefined : "count";
}

function usesByTool(trace: Trace, factsOf: (tool: string) => ToolFacts): Map<string, Use[]> {
  const uses = new Map<string, Use[]>();
  trace.forEach((call, place) => {
    const args = without(argumentsOf(call.args), factsOf(call.tool).ignored) ?? {};
    uses.getOrInsert(call.tool, []).push({ args, text: canonicalJson(args), place });
  });
  return uses;
}

/** For each sample whose calls no sample of the other side made, how it differs from the one that is most like it. */
function changedArguments(before: Use[][], after: Use[][]): string[] {
  if (before.length === 1 && after.length === 1) return distinct(pathsBetween(before[0], after[0]));
  const byContent = (samples: Use[][]) =>
    new Map(samples.map((uses) => [uses.map(({ text }) => text).sort().join(), uses]));
  const [was, is] = [byContent(before), byContent(after)];
  const paths: string[][] = [];
  for (const [side, other] of [[was, is], [is, was]]) {
    for (const [content, uses] of side) {
      if (other.has(content)) continue;
      const rivals = other.values().filter((rival) => rival.length === uses.length).take(NEAREST_OF);
      paths.push(rivals.map((rival) => pathsBetween(uses, rival)).reduce((a, b) => b.length < a.length ? b : a));
    }
  }
  return distinct(paths.flat());
}

/** Sets aside the calls that both lists have, and compares the rest in order. */
function pathsBetween(a: Use[], b: Use[]): string[] {
  if (a.length === 1) return differingPaths(a[0].args, b[0].args);
  const rest = unmatched(b, a);
  return unmatched(a, b).flatMap((use, i) => differingPaths(use.args, rest[i].args));
}

function unmatched(uses: Use[], others: Use[]): Use[] {
  const spare = Map.groupBy(others, ({ text }) => text);
  return uses.filter(({ text }) => !spare.get(text)?.pop());
}
