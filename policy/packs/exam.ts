// Rules about edits to the cases and their assertions.
import { inAll, passesInAll } from "./regressions.ts";

export const REMOVED_TARGETS_ID = "no-removed-targets";

export const EXAM_RULES = `
  - id: new-cases-pass
    description: A case that the baseline does not have passes. Where it can be sampled again, it may be flaky.
    each: cases
    when: case.status == "added"
    require: >-
      case.candidate.pass_rate == 1 && !has(case.evidence) ||
      has(candidate.sampling) && case.candidate.total > 0 && !has(case.evidence) &&
      ${inAll("candidate", "passed")} > 0
    message: >-
      is new and passes \${${passesInAll("candidate")}}\${case.candidate.failed == [] ? "" :
      ": fails "}\${case.candidate.failed.join(", ")}
  - id: no-dropped-checks
    description: No case or assertion that the baseline passed is removed or loosened.
    each: cases
    require: size(case.dropped) == 0 && (case.status != "removed" || case.baseline.passed == 0)
    message: >-
      \${case.status == "removed" && case.baseline.passed > 0 ? "passed in the baseline and was removed" :
      "removes or loosens what it checked: " + case.dropped.join(", ")}
  - id: ${REMOVED_TARGETS_ID}
    description: A check of all targets still has each target that the base has.
    each: removed_targets
    require: "false"
    message: this target was removed, so nothing checks it any more
  - id: exam-applies
    description: The candidate is judged on each case as the baseline had it.
    each: cases
    require: "!has(case.not_applied)"
    message: "cannot be checked as the baseline had it: \${case.not_applied}"
  - id: no-redefined-cases
    description: A case asks and checks the same thing in both runs.
    level: warn
    each: cases
    require: "!case.redefined"
    message: what it asks, or how it is graded, was edited`;
