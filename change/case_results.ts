import type { Outcome } from "../base/model/outcome.ts";
import type { Run, RunCase } from "../base/model/run.ts";
import type { Score } from "./statistics.ts";

/** All that one run has on one case. Its score counts the planned samples. */
export interface CaseResults extends Score {
  definition: RunCase;
  /** In order of repeat, confirming ones included. */
  outcomes: Outcome[];
  /** The outcomes that are not confirming ones. */
  planned: Outcome[];
  /** The fresh, graded confirming samples. */
  confirming?: Score;
  /** No planned sample is absent. */
  complete: boolean;
  /** The target can act only through its reply, so a sample without a trace called no tools. */
  promptOnly: boolean;
}

/** One form of a case in two runs. At least one of them has it. */
export interface CasePair {
  id: string;
  baseline?: CaseResults;
  candidate?: CaseResults;
}

/** A case that both runs have. */
export type SharedPair = Required<CasePair>;

export type Sides = Omit<SharedPair, "id">;

export function isShared(pair: CasePair): pair is SharedPair {
  return pair.baseline !== undefined && pair.candidate !== undefined;
}

/** Results are filled in place, since grouping the outcomes first would take as much memory again. */
export function resultsByCase({ header: { target: { kind } }, cases, outcomes }: Run): Map<string, CaseResults> {
  const byCase = new Map<string, CaseResults>();
  const promptOnly = kind === "prompt";
  for (const definition of cases) {
    const outcomes: Outcome[] = [];
    byCase.set(definition.id, {
      definition,
      outcomes,
      planned: outcomes,
      passed: 0,
      total: 0,
      confirming: undefined,
      complete: false,
      promptOnly,
    });
  }
  for (const outcome of outcomes) {
    const results = byCase.get(outcome.case_id);
    // Most cases have one outcome, and a list that is pushed to takes room for many.
    if (results?.outcomes.length) results.outcomes.push(outcome);
    else if (results) results.outcomes = [outcome];
  }
  for (const results of byCase.values()) countOutcomes(results, kind);
  return byCase;
}

function countOutcomes(results: CaseResults, kind: string): void {
  const outcomes = results.outcomes.sort((a, b) => a.repeat - b.repeat);
  const further = outcomes.filter((outcome) => outcome.confirming);
  const planned = further.length === 0 ? outcomes : outcomes.filter((outcome) => !outcome.confirming);
  // An answer that was recorded earlier is the same answer again, not a second look.
  const fresh = scoreOf(further.filter((outcome) => !outcome.reused && kind !== "trace"));
  const { passed, total } = scoreOf(planned);
  results.planned = planned;
  results.passed = passed;
  results.total = total;
  if (fresh.total > 0) results.confirming = fresh;
  results.complete = planned.length >= results.definition.samples;
}

function scoreOf(outcomes: Outcome[]): Score {
  const score = { passed: 0, total: 0 };
  for (const { passed } of outcomes) {
    if (passed !== undefined) score.total++;
    if (passed) score.passed++;
  }
  return score;
}

/** The target gave a whole reply, even if grading it then broke. */
export function answered(outcome: Outcome): boolean {
  return outcome.passed !== undefined || outcome.output_digest !== undefined;
}

/** The planned and the confirming samples together. */
export function pooled(results: CaseResults): Score {
  const { passed, total, confirming } = results;
  return confirming ? { passed: passed + confirming.passed, total: total + confirming.total } : results;
}
