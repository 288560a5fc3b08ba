// Rules about edits to the cases and their assertions.

export const EXAM_RULES = `
  - id: new-cases-pass
    description: A case that the baseline does not have passes.
    each: cases
    when: case.status == "added"
    require: case.candidate.pass_rate == 1
    message: >-
      is new and passes \${case.candidate.passed}/\${case.candidate.total}\${case.candidate.failed == [] ? "" :
      ": fails "}\${case.candidate.failed.join(", ")}
  - id: no-dropped-checks
    description: No case or assertion that the baseline passed is removed.
    each: cases
    require: 'case.status == "removed" ? case.baseline.passed == 0 : size(case.dropped) == 0'
    message: >-
      \${case.status == "removed" ? "passed in the baseline and was removed" : "no longer checks " +
      case.dropped.join(", ")}
  - id: no-redefined-cases
    description: A case asks and checks the same thing in both runs.
    level: warn
    each: cases
    require: "!case.redefined"
    message: its input, variables or assertions were edited`;
