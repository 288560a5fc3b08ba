import type { CaseResults } from "./case_results.ts";
import { assertionScore } from "./case_status.ts";
import type { FormMatcher } from "./edits.ts";
import { type PairedCase, wasApplied } from "./pair_cases.ts";
import { distinct } from "./sets.ts";
import type { CaseChange } from "./types.ts";

/** What an edit to the suite did to a case. */
export function redefinitionOf(
  paired: PairedCase,
  matcher: FormMatcher,
): Pick<CaseChange, "redefined" | "dropped" | "not_applied"> {
  const { today, old, unsat, modelGone } = paired;
  if (old.length === 0 && unsat.length === 0 && !modelGone) return { redefined: false, dropped: [] };
  return {
    redefined: today.candidate !== undefined && old.length + unsat.length > 0,
    dropped: distinct(droppedLabels(paired)),
    not_applied: today.candidate && whyNotApplied(paired, today.candidate, matcher),
  };
}

/** One pass is enough: deleting a check is no way to cure its flakiness. */
function droppedLabels({ today, old, unsat }: PairedCase): string[] {
  const passedAmong = (results: CaseResults, isDropped: (id: string) => boolean): string[] =>
    results.definition.assertions.filter(({ id }) => isDropped(id) && assertionScore(results, id).passed > 0)
      .map(({ label }) => label);
  const kept = new Set(today.candidate?.definition.assertions.map(({ id }) => id));
  const ofOld = old.flatMap(({ baseline, candidate }) => {
    const dropped = candidate.definition.form!.dropped;
    return passedAmong(baseline ?? candidate, (id) => dropped?.includes(id) ?? true);
  });
  return [...ofOld, ...unsat.flatMap((results) => passedAmong(results, (id) => !kept.has(id)))];
}

function whyNotApplied(paired: PairedCase, today: CaseResults, matcher: FormMatcher): string | undefined {
  if (paired.modelGone && !today.definition.form?.added) return "the baseline gave no answer";
  const failed = paired.old.find(({ candidate }) => !wasApplied(candidate))?.candidate;
  if (failed) return failed.definition.form!.unfit ?? "each sample of it ended in an error";
  const isLost = (results: CaseResults): boolean =>
    passedAnything(results) && !matcher.differsOnlyInAssertions(results.definition, today.definition);
  if (paired.unsat.some(isLost)) return "the candidate was not run on it";
}

function passedAnything(results: CaseResults): boolean {
  return results.passed > 0 || results.definition.assertions.some(({ id }) => assertionScore(results, id).passed > 0);
}
