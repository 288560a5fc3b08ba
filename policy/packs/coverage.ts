// Rules about how much a check can tell.
import { inAll, passesInAll } from "./regressions.ts";

/** Reports give a finding of this rule more room than other warnings. */
export const SOMETHING_PASSES_ID = "something-passes";

export const COVERAGE_RULES = `
  - id: ${SOMETHING_PASSES_ID}
    description: Only what passes can regress.
    level: warn
    when: summary.baseline.total > 0 && summary.candidate.total > 0
    require: summary.baseline.passed > 0 || summary.candidate.passed > 0
    message: every compared case fails in both runs, so none can regress
  - id: no-standing-breaches
    description: A prohibition that the baseline breaks too is no regression, but it is still broken.
    level: warn
    each: cases
    require: '!case.breached_in_both || case.status == "regressed"'
    message: breaks a prohibition in both runs
  - id: no-flaky-cases
    description: A case gives the same result each time.
    level: warn
    each: cases
    when: "!candidate.population"
    require: case.status != "flaky"
    message: >-
      \${${inAll("candidate", "passed")} > 0 ? "is flaky" : "never passes now, which may be chance"}: passed \${${
  passesInAll("baseline")
}}, now
      \${${passesInAll("candidate")}}
  - id: cases-have-assertions
    description: A case with no assertion passes whatever the answer.
    level: warn
    each: cases
    require: case.status == "removed" || case.candidate.assertions > 0
    message: has no assertion, so it checks nothing
  - id: one-change-at-a-time
    description: When the prompt and the model change together, nobody can tell which one had the effect.
    level: warn
    require: '!("prompt" in changed && "model" in changed)'
    message: the prompt and the model both changed`;
