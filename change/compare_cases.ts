import { type CasePair, type CaseResults, isShared, type Sides } from "./case_results.ts";
import { always, assertionScore, caseStatuses } from "./case_status.ts";
import { isTraced } from "./drifts.ts";
import { distinct, sameSet } from "./sets.ts";
import { tally } from "./tally.ts";
import type { CaseChange, CaseSide } from "./types.ts";

/** The `cases` of a change, in the order of `pairs`. */
export function compareCases(pairs: CasePair[], alpha: number): CaseChange[] {
  const statusOf = caseStatuses(pairs, alpha);
  return pairs.map((pair) => {
    const { status, evidence } = statusOf(pair);
    const regraded = isShared(pair) && gradingDiffers(pair);
    const change: CaseChange = {
      id: pair.id,
      status,
      metadata: (pair.candidate ?? pair.baseline)!.definition.metadata,
      redefined: regraded || isShared(pair) && inputDiffers(pair),
      dropped: regraded ? droppedAssertions(pair) : [],
      output_changed: isShared(pair) && outputDiffers(pair),
    };
    if (evidence) change.evidence = evidence;
    if (pair.baseline) change.baseline = sideOf(pair.baseline);
    if (pair.candidate) change.candidate = sideOf(pair.candidate);
    return change;
  });
}

export function inputDiffers({ baseline, candidate }: Sides): boolean {
  return baseline.definition.digest !== candidate.definition.digest;
}

export function gradingDiffers({ baseline, candidate }: Sides): boolean {
  return baseline.definition.borrowed_assertions !== undefined ||
    baseline.definition.rewrite_digest !== candidate.definition.rewrite_digest ||
    baseline.definition.grading_digest !== candidate.definition.grading_digest ||
    !sameSet(assertionIds(baseline), assertionIds(candidate));
}

function assertionIds({ definition }: CaseResults): string[] {
  return definition.assertions.map(({ id }) => id);
}

/**
 * One pass is enough: deleting a check is no way to cure its flakiness. One that now fails unnoticed, because a new
 * threshold lets the case pass without it, is as good as deleted. So are all of them when another transform or a
 * canned output hides a changed answer from them.
 */
function droppedAssertions({ baseline, candidate }: Sides): string[] {
  const answers = outputDigests(baseline);
  const sameAnswers = answers.length > 0 && sameSet(answers, outputDigests(candidate));
  const hidden = baseline.definition.rewrite_digest !== candidate.definition.rewrite_digest && !sameAnswers;
  const kept = new Set(hidden ? [] : assertionIds(candidate));
  const outvoted = (id: string): boolean =>
    candidate.passed > 0 && assertionScore(candidate, id).passed === 0 && always(assertionScore(baseline, id));
  const dropped = baseline.definition.assertions.filter(({ id }) =>
    kept.has(id) ? outvoted(id) : assertionScore(baseline, id).passed > 0
  );
  return distinct(dropped.map(({ label }) => label));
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
  const [tools, models] = [new Set<string>(), new Set<string>()];
  for (const outcome of outcomes) {
    for (const call of outcome.calls ?? []) tools.add(call.tool);
    for (const model of outcome.models) models.add(model);
  }
  return Object.assign(tally([results]), {
    tools: [...tools].sort(),
    models: [...models].sort(),
    failed: distinct(failed.map(({ label }) => label)),
    assertions: assertions.length,
    traced: isTraced(results),
  }, confirming && { confirming });
}
