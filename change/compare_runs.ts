import { InputError } from "../base/model/errors.ts";
import type { Run } from "../base/model/run.ts";
import { ignoredArguments } from "../base/model/target_info.ts";
import { callLists } from "./call_lists.ts";
import { type CaseResults, isShared } from "./case_results.ts";
import { changedAspects } from "./changed_aspects.ts";
import { compareCases } from "./compare_cases.ts";
import { driftsOf } from "./drifts.ts";
import { FormMatcher } from "./edits.ts";
import { compareGroups, groupsAlone } from "./groups.ts";
import { weighDrifts } from "./new_calls.ts";
import { answeredForms, type PairedCase, pairForms, pairFormsOnce } from "./pair_cases.ts";
import { isPopulation, populationDrifts } from "./population.ts";
import { standardFor } from "./sampling.ts";
import { DEFAULT_ALPHA } from "./statistics.ts";
import { compareDefinitions } from "./tool_definitions.ts";
import { toolFacts } from "./tool_facts.ts";
import { compareTools, violationsOf } from "./tool_use.ts";
import type { Change, CompareOptions, RunSummary } from "./types.ts";

/**
 * Reduces two runs to what changed between them. The order of their cases, assertions and samples does not matter. A
 * redacted baseline goes through `alignRedacted` first.
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite, runSuite } from "@driftgate/driftgate";
 * const suite = await defineSuite({ targets: { old: () => "Hello", next: () => "Hey" }, cases: [{ input: "Hi" }] });
 * const [old, next] = await runSuite(suite, { targets: "all", store: Deno.makeTempDirSync() });
 * assert.equal(compareRuns(old, next).cases[0].output_changed, true);
 * ```
 */
export function compareRuns(baseline: Run, candidate: Run, options: CompareOptions = {}): Change {
  const redacted = [baseline, candidate].find((run) => run.header.redacted);
  if (redacted) {
    throw new InputError({
      message: `Cannot compare run "${redacted.header.id}": it is redacted`,
      help: "pass both runs through alignRedacted first",
    });
  }
  return comparePaired(baseline, candidate, pairForms(baseline, candidate), options);
}

/** Like `compareRuns`, for runs that are not redacted and change only by growing. They need not be paired again. */
export function compareInCheck(baseline: Run, candidate: Run, options: CompareOptions): Change {
  return comparePaired(baseline, candidate, pairFormsOnce(baseline, candidate), options);
}

function comparePaired(baseline: Run, candidate: Run, paired: PairedCase[], options: CompareOptions): Change {
  const { alpha = DEFAULT_ALPHA, reads = [] } = options;
  const standard = standardFor(baseline, candidate, paired, alpha);
  const compared = compareCases(paired, new FormMatcher(baseline.header, candidate.header), standard);
  const cases = compared.map(({ change }) => change);
  const pairs = compared.map(({ pair }) => pair);
  const answers = paired.flatMap((forms, index) => answeredForms(forms, pairs[index]));
  const { absent } = baseline.header;
  const [summary, ...slices] = (absent ? groupsAlone : compareGroups)(pairs, cases, standard, candidate.header.slices);
  const factsOf = toolFacts(baseline.header, candidate.header);
  const { sampling } = standard;
  const findDrifts = standard.population ? populationDrifts : driftsOf;
  return {
    schema: 1,
    project: candidate.header.project,
    baseline: summarise(baseline, pairs.map((pair) => pair.baseline)),
    candidate: { ...summarise(candidate, pairs.map((pair) => pair.candidate)), ...sampling && { sampling } },
    changed: absent ? [] : changedAspects(baseline.header, candidate.header, paired),
    summary,
    slices,
    cases,
    tools: compareTools(answers, factsOf, compareDefinitions(answers, baseline.header, candidate.header), absent),
    ...callLists(answers, { baseline, candidate }, factsOf, reads),
    drifts: once(
      answers.filter(isShared).flatMap((pair) =>
        weighDrifts(findDrifts(pair, factsOf, standard), pair, factsOf, standard)
      ),
    ),
    violations: once(answers.flatMap(violationsOf)),
  };
}

/** Two forms of an edited case often show the same thing. */
function once<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function summarise({ header, finished }: Run, cases: (CaseResults | undefined)[]): RunSummary {
  const { target, provenance: { commit } } = header;
  const models = new Set<string>();
  let errors = 0;
  for (const results of cases) {
    for (const outcome of results?.outcomes ?? []) {
      for (const model of outcome.models) models.add(model);
      if (outcome.passed === undefined) errors++;
    }
  }
  const ignored_args = ignoredArguments(header.ignore_args, target.tools);
  if (models.size === 0 && target.model) models.add(target.model);
  return {
    run_id: header.id,
    target: target.label,
    kind: target.kind,
    models: [...models].sort(),
    repeats: header.repeats,
    finished: finished && cases.every((results) => results?.complete ?? true),
    errors,
    population: isPopulation(header),
    ...header.absent ? { absent: true } : {},
    created_at: header.created_at,
    ...target.prompt_digest ? { prompt_digest: target.prompt_digest } : {},
    dataset_digest: header.dataset_digest,
    ...header.sliced_variables?.length ? { sliced_variables: header.sliced_variables } : {},
    ...ignored_args.length > 0 ? { ignored_args } : {},
    ...commit ? { commit } : {},
    ...target.tools ? { declared_tools: target.tools.map(({ name }) => name) } : {},
  };
}
