// Rules about cases and groups that got worse.

const NEWLY_FAILED = "case.candidate.failed.filter(label, !(label in case.baseline.failed))";

/** A case that never passed regresses by one assertion, and its counts would not show how. */
const WHAT_FELL = `\${case.baseline.passed > 0 ? "passed " + string(case.baseline.passed) + "/" +
      string(case.baseline.total) + ", now " + string(case.candidate.passed) + "/" + string(case.candidate.total) :
      ${NEWLY_FAILED} == [] ? "fails in a new way" :
      "failed already, but " + (case.redefined ? "did not fail " : "used to pass ") +
      ${NEWLY_FAILED}.join(", ")}`;

export const REGRESSION_RULES = `
  - id: no-regressions
    description: What passed before still passes.
    each: cases
    require: case.status != "regressed"
    allow: params.max_regressions
    message: >-
      ${WHAT_FELL}
      (\${case.evidence})\${case.candidate.failed == [] ? "" : ": fails "}\${case.candidate.failed.join(", ")}
  - id: no-significant-drop
    description: The pass rate does not fall beyond chance, overall or in a slice.
    each: groups
    when: group.flaky > 0
    require: group.p_adjusted >= params.alpha
    message: >-
      the pass rate fell from \${percent(group.baseline.pass_rate)} to \${percent(group.candidate.pass_rate)}
      (adjusted p = \${group.p_adjusted})`;

/** What `builtin:statistical` changes and adds. */
export const STATISTICAL_RULES = `
  - id: no-regressions
    description: What passed before still passes, as far as the evidence goes beyond one flip.
    when: '!has(case.evidence) || case.evidence != "flip"'
  - id: no-significant-drop
    when: true
  - id: no-flips
    description: A case that flipped once may be noise or a regression.
    level: warn
    each: cases
    require: '!has(case.evidence) || case.evidence != "flip"'
    message: >-
      ${WHAT_FELL},
      which may be chance`;
