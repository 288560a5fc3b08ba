import { type CasePair, type CaseResults, isShared, type Sides } from "./case_results.ts";
import { caseStatuses, isUnconfirmed, type Status } from "./case_status.ts";
import { coverageOf } from "./coverage.ts";
import { isPartlyTraced, isTraced } from "./drifts.ts";
import type { FormMatcher } from "./edits.ts";
import type { Standard } from "./evidence.ts";
import { comparedForms, type PairedCase } from "./pair_cases.ts";
import { redefinitionOf } from "./redefinition.ts";
import { caseScores, plannedScores } from "./scores.ts";
import { distinct, sameSet } from "./sets.ts";
import { tally } from "./tally.ts";
import type { CaseChange, CaseSide } from "./types.ts";

/** A case of a change, and the form of it whose result stands. */
export interface ComparedCase {
  change: CaseChange;
  pair: CasePair;
}

/** Each form is compared with itself, and the worse result stands for the case. */
export function compareCases(cases: PairedCase[], matcher: FormMatcher, standard: Standard): ComparedCase[] {
  const forms = cases.flatMap(comparedForms);
  const statusOf = caseStatuses(forms, standard);
  const scoresOf = caseScores(forms.filter(isShared));
  return cases.map((paired, index) => {
    const pair = standingForm(paired, statusOf);
    const found = statusOf(pair);
    const { status, evidence } = found;
    const { redefined, dropped, not_applied } = redefinitionOf(paired, matcher);
    const { checked, breached_in_both } = coverageOf(comparedForms(paired));
    const change: CaseChange = {
      id: pair.id,
      status,
      unconfirmed: isUnconfirmed(pair, found, standard),
      metadata: (pair.candidate ?? pair.baseline)!.definition.metadata,
      redefined,
      dropped,
      checked,
      breached_in_both,
      output_changed: isShared(pair) && outputDiffers(pair),
      scores: isShared(pair) ? plannedScores(scoresOf(pair)) : {},
    };
    if (not_applied) change.not_applied = not_applied;
    if (pair !== paired.today) change.old_form = true;
    const sides = [paired.today.candidate, paired.today.baseline, pair.candidate, pair.baseline];
    if (sides.find(Boolean)!.definition.derived_id) {
      change.public_name = sides.map((side) => side?.definition.public_name).find(Boolean) ?? `case ${index + 1}`;
    }
    if (evidence) change.evidence = evidence;
    if (pair.baseline) change.baseline = sideOf(pair.baseline);
    if (pair.candidate) change.candidate = sideOf(pair.candidate);
    return { change, pair };
  });
}

/** Where no form is worse than another, the old one stands, so that easier cases cannot lift the pass rate. */
function standingForm(paired: PairedCase, statuses: (form: CasePair) => Status): CasePair {
  const [today, ...old] = comparedForms(paired);
  if (old.length === 0) return today;
  const forms = [...old, today];
  const statusOf = (form: CasePair) => statuses(form).status;
  const failsAsNew = (form: CasePair) => statusOf(form) === "added" && statuses(form).harms.some(({ holds }) => holds);
  return forms.find((form) => statusOf(form) === "regressed") ?? forms.find(failsAsNew) ??
    (today.candidate && (forms.find((form) => statusOf(form) === "errored") ?? old.find(isShared))) ?? today;
}

function outputDiffers({ baseline, candidate }: Sides): boolean {
  const before = outputDigests(baseline);
  const after = outputDigests(candidate);
  return before.length > 0 && after.length > 0 && !sameSet(before, after);
}

function outputDigests({ planned }: CaseResults): string[] {
  return planned.map((outcome) => outcome.output_digest).filter((digest) => digest !== undefined);
}

function sideOf(results: CaseResults): CaseSide {
  const { outcomes, confirming, definition: { assertions } } = results;
  const failed = assertions.filter(({ id }) => outcomes.some((outcome) => outcome.failed.includes(id)));
  const tools: string[] = [];
  const models: string[] = [];
  for (const outcome of outcomes) {
    for (const call of outcome.calls ?? []) tools.push(call.tool);
    for (const model of outcome.models) models.push(model);
  }
  const side = tally([results]) as CaseSide;
  side.tools = distinct(tools);
  side.models = distinct(models);
  side.failed = distinct(failed.map(({ label }) => label));
  side.assertions = assertions.length;
  side.traced = isTraced(results);
  side.partly_traced = isPartlyTraced(results);
  if (outcomes.some(({ calls, unknown }) => unknown?.arguments && calls?.length)) side.lacks_arguments = true;
  if (confirming) side.confirming = confirming;
  return side;
}
