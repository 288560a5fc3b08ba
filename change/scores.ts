import type { RunCase } from "../base/model/run.ts";
import type { CaseResults, SharedPair } from "./case_results.ts";
import type { Marks } from "./evidence.ts";
import { plannedValues, type Values } from "./group_evidence.ts";
import { marksOf, type Reader } from "./marks.ts";
import { scoreShift } from "./score_shift.ts";
import type { Group } from "./types.ts";

/** Each score of one case, by name, sample by sample. */
export type CaseScores = ReadonlyMap<string, Marks<number>>;

const NO_SCORES: CaseScores = new Map();

/**
 * Gives the scores of any of `pairs`. Only assertions that both sides have count, so an edited rubric is not compared
 * with its old self. The baseline says what each of its names covers, so that a change cannot water a score down.
 */
export function caseScores(pairs: SharedPair[]): (pair: SharedPair) => CaseScores {
  const oldNames = new Set(pairs.flatMap(({ baseline }) => baseline.definition.metrics?.map(({ name }) => name) ?? []));
  return (pair) => {
    const [before, after] = [pair.baseline.definition, pair.candidate.definition];
    if (!before.metrics && !after.metrics) return NO_SCORES;
    const metrics = [
      ...before.metrics?.filter(({ id }) => hasAssertion(after, id)) ?? [],
      ...after.metrics?.filter(({ id, name }) => hasAssertion(before, id) && !oldNames.has(name)) ?? [],
    ];
    const scores = new Map<string, Marks<number>>();
    for (const [name, sources] of Map.groupBy(metrics, ({ name }) => name)) {
      scores.set(name, marksOf(pair, meanScore(sources.map(({ id }) => id))));
    }
    return scores;
  };
}

function hasAssertion({ assertions, metrics = [] }: RunCase, id: string): boolean {
  return [...assertions, ...metrics].some((one) => one.id === id);
}

/** The mean of these assertions' scores. It is unknown if one of them is, as in a run from before it had a metric. */
function meanScore(ids: string[]): Reader<number> {
  return ({ passed, scores = {} }) => {
    const known = ids.flatMap((id) => scores[id] ?? []);
    return passed === undefined || known.length < ids.length ? undefined : known.reduce((a, b) => a + b) / ids.length;
  };
}

/** Each score that any of these cases has, with its values in each case that has it. */
export function scoresAcross<T>(cases: Iterable<[string, T]>[]): Map<string, T[]> {
  const byName = new Map<string, T[]>();
  for (const scores of cases) for (const [name, values] of scores) byName.getOrInsert(name, []).push(values);
  return byName;
}

/** The document's `scores`. Each is adjusted later, once all groups are known. */
export function scoreChanges(byName: Iterable<readonly [string, Values<number>[]]>): Group["scores"] {
  const changes = Array.from(byName, ([name, cases]) => [name, scoreShift(cases)] as const);
  const known = changes.flatMap(([name, shift]) => shift ? [[name, { ...shift, p_adjusted: shift.p_value }]] : []);
  return Object.fromEntries(known);
}

/** How one case's scores moved over its planned samples. */
export function plannedScores(scores: CaseScores): Group["scores"] {
  if (scores.size === 0) return {};
  return scoreChanges(Array.from(scores, ([name, marks]) => [name, [plannedValues(marks)]]));
}

/** The mean of each score over the planned samples of one run's cases. */
export function meanScores(cases: CaseResults[]): Record<string, number> {
  const byName = new Map<string, number[]>();
  for (const results of cases) {
    for (const [name, sources] of Map.groupBy(results.definition.metrics ?? [], ({ name }) => name)) {
      const read = meanScore(sources.map(({ id }) => id));
      byName.getOrInsert(name, []).push(...results.planned.flatMap((outcome) => read(outcome, results) ?? []));
    }
  }
  const known = [...byName].filter(([, values]) => values.length > 0);
  return Object.fromEntries(known.map(([name, values]) => [name, values.reduce((a, b) => a + b) / values.length]));
}
