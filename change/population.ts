// Production traffic has no cases that two releases share. All of its records are the samples of one case, and each
// sample has metadata of its own. Only rates can be compared.
import { isObject } from "../base/model/json.ts";
import type { RunHeader } from "../base/model/run.ts";
import type { CaseResults, SharedPair } from "./case_results.ts";
import type { BareDrift } from "./drifts.ts";
import { countOf, fisher, type Standard } from "./evidence.ts";
import { marksOf } from "./marks.ts";
import { abstainsFrom } from "./new_calls.ts";
import { distinct } from "./sets.ts";
import { sliceCases } from "./slices.ts";
import type { FactsOf } from "./tool_facts.ts";
import type { Group } from "./types.ts";

/** The run is of `records` that name no `case`. */
export function isPopulation({ target: { settings: { records } } }: RunHeader): boolean {
  return isObject(records) && records.case === undefined;
}

/** The records of a population that are in a slice. */
export function inSlice(results: CaseResults, { id, key }: Pick<Group, "id" | "key">): CaseResults {
  if (id === "all") return results;
  const slices = sliceCases(results.planned, ({ metadata = {} }) => metadata, [key]);
  const outcomes = slices.find((slice) => slice.id === id)?.members ?? [];
  return {
    ...results,
    definition: { ...results.definition, samples: outcomes.length },
    outcomes,
    planned: outcomes,
    ...countOf(outcomes.map(({ passed }) => passed)),
  };
}

/** Each tool that is new, or that another share of the records calls, beyond chance. */
export function populationDrifts(pair: SharedPair, factsOf: FactsOf, { alpha, cases }: Standard): BareDrift[] {
  const calls = [pair.baseline, pair.candidate].flatMap(({ outcomes }) => outcomes.flatMap(({ calls = [] }) => calls));
  return distinct(calls.map(({ tool }) => tool)).flatMap((tool) => {
    const marks = marksOf(pair, abstainsFrom(tool));
    const [before, after] = [countOf(marks.baseline.values), countOf(marks.candidate.values)];
    if (before.total === 0 || after.total === 0) return [];
    const drift = (kind: BareDrift["kind"]) => ({
      case_id: pair.id,
      tool,
      effect: factsOf(tool).effect,
      kind,
      paths: [],
    });
    if (before.passed === before.total) return drift("added");
    const rose = fisher({ baseline: before, candidate: after });
    const fell = fisher({ baseline: after, candidate: before });
    if (Math.min(rose, fell) >= alpha / cases) return [];
    return drift(after.passed === after.total ? "removed" : "count");
  });
}
