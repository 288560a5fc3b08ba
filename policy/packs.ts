// The built-in packs are ordinary policies. They are text in a module because the CLI reads no file of its own.

const toolDrift = (level: string): string => `
  - id: no-tool-drift
    description: Each case calls the tools that it called before.
    level: ${level}
    each: drifts
    require: drift.kind != "added" && drift.kind != "removed"
    message: '\${drift.tool} is \${drift.kind == "added" ? "now" : "no longer"} called'
  - id: no-new-violations
    description: The candidate breaks the tool contract in no new way.
    level: ${level}
    each: violations
    require: "!violation.is_new"
    message: \${violation.message}`;

const callDeltas = (level: string): string => `
  - id: no-call-deltas
    description: Each case calls its tools as many times as before.
    level: ${level}
    each: drifts
    require: drift.kind != "count"
    message: \${drift.tool} is called another number of times`;

const lostTraces = (level: string): string => `
  - id: no-lost-traces
    description: Tool calls can be compared only where both runs recorded a trace.
    level: ${level}
    each: cases
    require: case.status in ["added", "removed", "errored"] || case.baseline.traced == case.candidate.traced
    message: 'the \${case.baseline.traced ? "candidate" : "baseline"} recorded no trace, so its tool calls are unknown'`;

/** Reports give a finding of this rule more room than other warnings. */
export const SOMETHING_PASSES = "something-passes";

const NEWLY_FAILED = "case.candidate.failed.filter(label, !(label in case.baseline.failed))";

/** A case that never passed regresses by one assertion, and its counts would not show how. */
const WHAT_FELL = `\${case.baseline.passed > 0 ? "passed " + string(case.baseline.passed) + "/" +
      string(case.baseline.total) + ", now " + string(case.candidate.passed) + "/" + string(case.candidate.total) :
      ${NEWLY_FAILED} == [] ? "fails in a new way" :
      "failed already, but " + (case.redefined ? "did not fail " : "used to pass ") +
      ${NEWLY_FAILED}.join(", ")}`;

const DEFAULT = `version: 1
extends: []
params: { max_regressions: 0, max_errors: 0, alpha: 0.05 }
rules:
  - id: no-regressions
    description: What passed before still passes.
    each: cases
    require: case.status != "regressed"
    allow: params.max_regressions
    message: >-
      ${WHAT_FELL}
      (\${case.evidence})\${case.candidate.failed == [] ? "" : ": fails "}\${case.candidate.failed.join(", ")}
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
  - id: no-significant-drop
    description: The pass rate does not fall beyond chance, overall or in a slice.
    each: groups
    when: group.flaky > 0
    require: group.p_adjusted >= params.alpha
    message: >-
      the pass rate fell from \${percent(group.baseline.pass_rate)} to \${percent(group.candidate.pass_rate)}
      (adjusted p = \${group.p_adjusted})
  - id: ${SOMETHING_PASSES}
    description: Only what passes can regress.
    level: warn
    when: summary.baseline.total > 0 && summary.candidate.total > 0
    require: summary.baseline.passed > 0 || summary.candidate.passed > 0
    message: every compared case fails in both runs, so none can regress${toolDrift("warn")}${callDeltas("warn")}${
  lostTraces("warn")
}
  - id: no-call-drift
    description: Each case calls its tools in the same order and with the same arguments.
    level: warn
    each: drifts
    require: drift.kind != "order" && drift.kind != "args"
    message: >-
      \${drift.tool} is called \${drift.kind == "order" ? "in another order" : "with other arguments: " +
      drift.paths.join(", ")}
  - id: no-flaky-cases
    description: A case gives the same result each time.
    level: warn
    each: cases
    require: case.status != "flaky"
    message: >-
      is flaky: passed \${case.baseline.passed}/\${case.baseline.total}, now
      \${case.candidate.passed}/\${case.candidate.total}
  - id: no-redefined-cases
    description: A case asks and checks the same thing in both runs.
    level: warn
    each: cases
    require: "!case.redefined"
    message: its input, variables or assertions were edited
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
    message: the prompt and the model both changed
`;

const STATISTICAL = `version: 1
extends: [builtin:default]
rules:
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
      which may be chance
`;

export const DEFAULT_PACK = "builtin:default";

/** In the order in which they are laid over each other, whatever the order in `extends`. */
export const PACKS: Map<string, string> = new Map([
  [DEFAULT_PACK, DEFAULT],
  ["builtin:statistical", STATISTICAL],
  ["builtin:tool-drift", `version: 1\nextends: []\nrules:${toolDrift("block")}${lostTraces("block")}\n`],
  ["builtin:call-deltas", `version: 1\nextends: []\nrules:${callDeltas("block")}${lostTraces("block")}\n`],
]);
