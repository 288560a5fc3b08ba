import { type CasePair, type CaseResults, isShared } from "./case_results.ts";
import { assertionScore } from "./case_status.ts";
import type { CaseChange } from "./types.ts";

/** What the assertions of a case can tell, over all the forms of it that both runs sat. */
export function coverageOf(forms: CasePair[]): Pick<CaseChange, "checked" | "breached_in_both"> {
  const shared = forms.filter(isShared);
  return {
    checked: shared.some(({ baseline, candidate }) => passesAnAssertion(baseline) || passesAnAssertion(candidate)),
    breached_in_both: shared.some(({ baseline, candidate }) =>
      candidate.definition.assertions.some(({ id, prohibition }) =>
        prohibition && fails(candidate, id) && fails(baseline, id)
      )
    ),
  };
}

/** An assertion with a weight of 0 passes whatever the answer. */
function passesAnAssertion(results: CaseResults): boolean {
  return results.definition.assertions.some(({ id, spec }) =>
    spec?.weight !== 0 && assertionScore(results, id).passed > 0
  );
}

function fails({ outcomes }: CaseResults, id: string): boolean {
  return outcomes.some(({ failed }) => failed.includes(id));
}
