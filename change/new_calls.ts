import type { SharedPair } from "./case_results.ts";
import { isOpen } from "./case_status.ts";
import { type BareDrift, traceOf } from "./drifts.ts";
import { type Question, type Standard, weighBreach } from "./evidence.ts";
import { marksOf, type Reader } from "./marks.ts";
import type { FactsOf } from "./tool_facts.ts";
import type { Drift } from "./types.ts";

/** For each tool that can do harm, whether this case calls it for the first time, or more often beyond chance. */
export function newCallsOf(pair: SharedPair, factsOf: FactsOf, standard: Standard): Map<string, Question> {
  const questions = new Map<string, Question>();
  const risky = new Set<string>();
  for (const { calls = [] } of pair.candidate.outcomes) {
    for (const { tool } of calls) if (factsOf(tool).risky) risky.add(tool);
  }
  if (risky.size === 0 || !pair.baseline.outcomes.some((one) => traceOf(one, pair.baseline))) return questions;
  for (const tool of [...risky].sort()) questions.set(tool, weighBreach(marksOf(pair, abstainsFrom(tool)), standard));
  return questions;
}

/** A case's drifts with their evidence. A call that became more frequent is a drift, even if no count is new. */
export function weighDrifts(drifts: BareDrift[], pair: SharedPair, factsOf: FactsOf, standard: Standard): Drift[] {
  const questions = newCallsOf(pair, factsOf, standard);
  const isOfCount = ({ kind }: BareDrift) => kind === "added" || kind === "count";
  const all = [...drifts];
  for (const [tool, { holds }] of questions) {
    if (!holds || drifts.some((drift) => drift.tool === tool && isOfCount(drift))) continue;
    all.push({ case_id: pair.id, tool, effect: factsOf(tool).effect, kind: "count", paths: [] });
  }
  return all.map((drift) => {
    const question = isOfCount(drift) ? questions.get(drift.tool) : undefined;
    const unconfirmed = question !== undefined && question.holds && isOpen(question);
    return { ...drift, rose: question?.holds ?? drift.kind === "added", unconfirmed };
  });
}

export function abstainsFrom(tool: string): Reader<boolean> {
  return (outcome, results) => {
    // A call happened even if its sample then ended in an error.
    if (outcome.calls?.some((call) => call.tool === tool)) return false;
    return traceOf(outcome, results) && !outcome.unknown?.calls ? true : undefined;
  };
}
