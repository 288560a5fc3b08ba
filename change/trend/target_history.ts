import { withoutOldForms } from "../../base/model/old_forms.ts";
import type { Run } from "../../base/model/run.ts";
import { type CaseResults, resultsByCase } from "../case_results.ts";
import { changedAspects } from "../changed_aspects.ts";
import { pairForms } from "../pair_cases.ts";
import { isPopulation } from "../population.ts";
import { meanScores } from "../scores.ts";
import { distinct } from "../sets.ts";
import { tally } from "../tally.ts";
import { perSample } from "../tie_break.ts";
import type { Tally } from "../types.ts";
import { failingStretch } from "./failing_stretch.ts";
import { Flakiness } from "./flakiness.ts";
import type { SetAside, TargetTrend, TrendRun } from "./types.ts";

/** With more errors than this, the samples that were graded do not stand for the run. */
const MOST_ERRORS = 0.05;

/** Follows one target through its runs, oldest first, and holds only the last. With `caseId`, it follows that case. */
export class TargetHistory {
  readonly #counted: TrendRun[] = [];
  readonly #commits = new Set<string | undefined>();
  readonly #flakiness = new Flakiness();
  #previous: Run | undefined;

  constructor(readonly caseId?: string) {}

  /** Gives the run's figures, unless it lacks the case. */
  add(stored: Run, promoted: string[]): TrendRun | undefined {
    const run = narrowed(withoutOldForms(stored), this.caseId);
    if (this.caseId !== undefined && run.outcomes.length === 0) return undefined;
    const { id, project, target, created_at, provenance: { commit, dirty } } = run.header;
    const cases = [...resultsByCase(run).values()];
    const counts = tally(cases);
    const point: TrendRun = {
      ...{ id, project, target: target.label, created_at, commit, dirty },
      ...{ passed: counts.passed, total: counts.total, errors: counts.errors },
      set_aside: this.#whySetAside(run),
      scores: {},
      models: distinct(run.outcomes.flatMap(({ models }) => models)),
      prompt_version: target.registry && `${target.registry.name}@${target.registry.version}`,
      changed: [],
      promoted,
    };
    if (point.set_aside) return point;

    if (counts.errors <= MOST_ERRORS * (counts.total + counts.errors)) Object.assign(point, figuresOf(cases, counts));
    if (this.caseId !== undefined) point.confirming = cases[0].confirming;
    const previous = this.#previous;
    if (previous) point.changed = changedAspects(previous.header, run.header, pairForms(previous, run));
    // The samples of a population are different records, so they are expected to differ.
    if (!isPopulation(run.header)) this.#flakiness.add(run.header, cases, point.changed);
    if (!dirty) this.#commits.add(commit);
    this.#counted.push(point);
    this.#previous = run;
    return point;
  }

  /** What the runs so far show together. */
  findings(): Pick<TargetTrend, "flaky_cases" | "failing"> {
    const failing = this.caseId === undefined ? undefined : failingStretch(this.#counted);
    return { flaky_cases: this.#flakiness.ranked(), failing };
  }

  #whySetAside({ header: { provenance, shard, filter }, finished }: Run): SetAside | undefined {
    // Each check with --against runs the base commit again, which would draw a recovery between any two failures.
    if (provenance.against !== undefined && this.#commits.has(provenance.commit)) return "base_rerun";
    // What a case did is true, whichever other cases ran.
    if (this.caseId !== undefined) return undefined;
    if (!finished) return "unfinished";
    if (shard) return "shard";
    return filter && "filtered";
  }
}

function narrowed(run: Run, caseId: string | undefined): Run {
  if (caseId === undefined) return run;
  const cases = run.cases.filter(({ id }) => id === caseId);
  return { ...run, cases, outcomes: run.outcomes.filter(({ case_id }) => case_id === caseId) };
}

function figuresOf(cases: CaseResults[], counts: Tally): Partial<TrendRun> {
  return {
    ...counts,
    cost_usd_per_sample: perSample(counts, counts.cost_usd),
    tokens_per_sample: perSample(counts, counts.tokens),
    scores: meanScores(cases),
  };
}
