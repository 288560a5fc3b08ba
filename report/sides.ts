import type { Outcome } from "../base/model/outcome.ts";
import type { AssertionInfo, CaseEvidence, RunWithEvidence } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";
import type { CasePair, CaseResults } from "../change/case_results.ts";
import { pairCases } from "../change/pair_cases.ts";
import type { CaseChange } from "../change/types.ts";
import type { Review } from "./types.ts";

/** All that one run has on one form of a case. */
export interface Side extends CaseEvidence {
  assertions: AssertionInfo[];
}

export interface Sides {
  baseline: Side;
  candidate: Side;
}

/** Reads a form of a case, which counts from 0 for today's. By default it is the form whose result stands. */
export type SidesReader = (one: CaseChange, form?: number) => Sides & { form: number };

export function sidesReader({ baseline, candidate }: NonNullable<Review["runs"]>): SidesReader {
  const formsOf = Map.groupBy(pairCases(baseline, candidate), ({ id }) => id);
  return (one, wanted) => {
    const forms = formsOf.get(one.id) ?? [];
    const form = wanted ?? (one.old_form ? standingOldForm(forms) : 0);
    const pair = forms[form] ?? forms[0];
    return { form, baseline: sideOf(baseline, pair?.baseline), candidate: sideOf(candidate, pair?.candidate) };
  };
}

function standingOldForm(forms: CasePair[]): number {
  const hasFailure = ({ candidate }: CasePair) => candidate?.outcomes.some(({ passed }) => !passed);
  return Math.max(1, forms.findIndex((form, index) => index > 0 && hasFailure(form)));
}

function sideOf(run: RunWithEvidence, results: CaseResults | undefined): Side {
  if (!results) return { assertions: [], samples: [] };
  const { id, assertions } = results.definition;
  const evidence = run.evidence(id);
  if (evidence.samples.length > 0) return { assertions, ...evidence };
  return { assertions, samples: results.outcomes.map((outcome) => standIn(outcome, assertions)) };
}

/** A redacted run has no samples, so its results stand in for them. */
function standIn({ case_id, repeat, passed, failed }: Outcome, assertions: AssertionInfo[]): Sample {
  if (passed === undefined) return { case_id, repeat, error: "redacted" };
  return { case_id, repeat, passed, checks: assertions.map(({ id }) => ({ id, passed: !failed.includes(id) })) };
}
