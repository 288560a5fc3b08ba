// Rules about cases and groups that got worse.

const NEWLY_FAILED = "case.candidate.failed.filter(label, !(label in case.baseline.failed))";

/** One side's count over all of a case's samples, planned and further. */
export const inAll = (side: string, count: "passed" | "total"): string =>
  `case.${side}.${count} + (has(case.${side}.confirming) ? case.${side}.confirming.${count} : 0)`;

export const passesInAll = (side: string): string =>
  `string(${inAll(side, "passed")}) + "/" +
      string(${inAll(side, "total")})`;

/** A case that never passed regresses by one assertion, and its counts would not show how. */
const WHAT_FELL = `\${${inAll("baseline", "passed")} > 0 ?
      "passed " + ${passesInAll("baseline")} + ", now " +
      ${passesInAll("candidate")} :
      ${NEWLY_FAILED} == [] ? "fails in a new way" :
      "failed already, but " + (case.redefined ? "did not fail " : "used to pass ") +
      ${NEWLY_FAILED}.join(", ")}`;

const SCORE_FELL = "group.scores[name].p_adjusted < params.alpha && group.scores[name].delta < -params.min_score_drop";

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
      (adjusted p = \${group.p_adjusted})
  - id: no-score-drop
    description: No score falls beyond chance and by more than min_score_drop, overall or in a slice.
    each: groups
    when: size(group.scores) > 0
    require: >-
      !group.scores.exists(name, ${SCORE_FELL})
    message: >-
      \${group.scores.filter(name, ${SCORE_FELL})
      .map(name, name + " fell from " + fixed(group.scores[name].baseline, 2) + " to " +
      fixed(group.scores[name].candidate, 2)).join(", ")}`;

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
