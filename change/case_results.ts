import { asText } from "../base/model/json.ts";
import type { Outcome } from "../base/model/outcome.ts";
import type { Run, RunCase } from "../base/model/run.ts";
import { compareText } from "../base/model/text.ts";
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

/** One case in two runs. At least one of them has it. */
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

/** The cases of either run in order of id, less those that a filter or shard left out of one. */
export function pairCases(baseline: Run, candidate: Run): CasePair[] {
  const [before, after] = [resultsByCase(baseline), resultsByCase(candidate)];
  const leftOut = new Set([baseline, candidate].flatMap((run) => run.header.left_out ?? []));
  const pairs: CasePair[] = [];
  for (const [id, results] of after) {
    const earlier = before.get(id);
    // The commit's target fails it too, but the commit does not have it: it is a new case that fails.
    const isNew = earlier?.definition.borrowed && earlier.passed === 0 && results.passed < results.total;
    pairs.push({ id, baseline: isNew ? undefined : earlier, candidate: results });
  }
  for (const [id, results] of before) {
    if (after.has(id) || outsideFilter(results.definition, candidate.header.filter)) continue;
    pairs.push({ id, baseline: results, candidate: undefined });
  }
  return pairs.filter((pair) => isShared(pair) || !leftOut.has(pair.id)).sort((a, b) => compareText(a.id, b.id));
}

/** Whether a case that the suite no longer has is known not to match. Its variables are not known. */
function outsideFilter({ id, metadata }: RunCase, filter: string[] = []): boolean {
  const known = { id, ...metadata };
  return Object.entries(known).some(([key, value]) => {
    const wanted = filter.filter((condition) => condition.startsWith(`${key}=`));
    return wanted.length > 0 && ![value].flat().some((one) => wanted.includes(`${key}=${asText(one)}`));
  });
}

export function resultsByCase({ header, cases, outcomes }: Run): Map<string, CaseResults> {
  const byCase = Map.groupBy(outcomes, (outcome) => outcome.case_id);
  return new Map(cases.map((one) => [one.id, resultsOf(one, byCase.get(one.id) ?? [], header.target.kind)]));
}

function resultsOf(definition: RunCase, outcomes: Outcome[], kind: string): CaseResults {
  outcomes.sort((a, b) => a.repeat - b.repeat);
  const planned = outcomes.filter((outcome) => !outcome.confirming);
  const { passed, total } = scoreOf(planned);
  // An answer that was recorded earlier is the same answer again, not a second look.
  const fresh = scoreOf(outcomes.filter((outcome) => outcome.confirming && !outcome.reused && kind !== "trace"));
  const confirming = fresh.total > 0 ? fresh : undefined;
  const complete = planned.length >= definition.samples;
  return { definition, outcomes, planned, passed, total, confirming, complete, promptOnly: kind === "prompt" };
}

function scoreOf(outcomes: Outcome[]): Score {
  const graded = outcomes.filter((outcome) => outcome.passed !== undefined);
  return { passed: graded.filter((outcome) => outcome.passed).length, total: graded.length };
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
