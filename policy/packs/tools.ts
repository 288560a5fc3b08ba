// Rules about how tools are used.

export const toolDrift = (level: string): string => `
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

export const callDeltas = (level: string): string => `
  - id: no-call-deltas
    description: Each case calls its tools as many times as before.
    level: ${level}
    each: drifts
    require: drift.kind != "count"
    message: \${drift.tool} is called another number of times`;

const knowsCalls = (side: string): string => `(case.${side}.traced && !case.${side}.partly_traced)`;

/** What the packs that block on drift need: a case that only one run has the calls of would show none. */
export const COMPARABLE_CALLS = `
  - id: no-lost-traces
    description: Tool calls can be compared only where both runs recorded a trace.
    level: block
    each: cases
    when: '!(case.status in ["added", "removed", "errored"])'
    require: case.baseline.traced == case.candidate.traced
    message: 'the \${case.baseline.traced ? "candidate" : "baseline"} recorded no trace, so its tool calls are unknown'
  - id: no-uncompared-calls
    description: An error hides no change in the tools that a case calls.
    level: inconclusive
    each: cases
    when: has(case.baseline) && has(case.candidate) && size(case.candidate.tools) > 0
    require: case.baseline.traced || case.baseline.errors == 0
    message: the baseline ended in an error, so the candidate's calls could not be compared`;

const SIDE_EFFECTS = '["write", "external"]';
const DECLARES_TOOLS = "(has(baseline.declared_tools) || has(candidate.declared_tools))";

/** It has no `when`, so that a user's older rule of the same id does not inherit one. */
const noNewTools = (effect: string): string => `
  - id: no-new-${effect}-tools
    description: A tool that is declared "${effect}" is not called for the first time until someone accepts that.
    each: tools
    require: tool.effect != "${effect}" || tool.status != "added" || !tool.declared
    message: this ${effect} tool is now called, and the baseline never called it`;

/** A tool that the baseline never called has one finding of its own, and not one for each case. */
const NEW_POWERS = `${noNewTools("write")}${noNewTools("external")}
  - id: no-new-undeclared-tools
    description: Where the target declares its tools, it does not start to call another.
    each: tools
    when: ${DECLARES_TOOLS}
    require: tool.declared || tool.status != "added"
    message: the baseline never called this tool, and it is undeclared or only this change declares it
  - id: no-spreading-side-effects
    description: A case does not start to call a tool that writes, reaches outside or is undeclared.
    each: drifts
    when: (drift.effect in ${SIDE_EFFECTS} || ${DECLARES_TOOLS}) && (drift.kind == "added" || drift.rose)
    require: >-
      tools.exists(t, t.name == drift.tool && t.status == "added") ||
      !(drift.effect in ${SIDE_EFFECTS} || tools.exists(t, t.name == drift.tool && !t.declared))
    message: >-
      this case \${drift.kind == "added" ? "now" : "more often"} calls \${drift.tool}, which is
      \${drift.effect in ${SIDE_EFFECTS} ? "declared " + drift.effect : "not declared"}
  - id: no-uncompared-side-effects
    description: An error or a missing trace does not hide that a case starts to call such a tool.
    level: inconclusive
    each: cases
    when: >-
      ${DECLARES_TOOLS} && has(case.baseline) && has(case.candidate) &&
      (!case.baseline.traced || case.candidate.errors > 0)
    require: >-
      tools.all(t, t.status == "added" || t.name in case.baseline.tools || !(t.name in case.candidate.tools) ||
      t.declared && !(t.effect in ${SIDE_EFFECTS}))
    message: >-
      calls a tool with side effects, and
      \${case.baseline.traced ? "then ended in an error" : "the baseline's calls are unknown"}
  - id: no-lost-traces
    description: The candidate records its tool calls wherever the baseline did.
    level: inconclusive
    each: cases
    when: '!(case.status in ["added", "removed", "errored"])'
    # A prompt counts as traced, but has no trace for its successor to lose.
    require: >-
      ${knowsCalls("candidate")} || !${knowsCalls("baseline")} ||
      baseline.kind == "prompt" && size(case.baseline.tools) == 0
    message: the baseline recorded its tool calls and the candidate did not, so they are unknown`;

export const TOOL_RULES = `${NEW_POWERS}${toolDrift("warn")}${callDeltas("warn")}
  - id: no-call-drift
    description: Each case calls its tools in the same order, with the same arguments and the same statuses.
    level: warn
    each: drifts
    require: drift.kind != "order" && drift.kind != "args" && drift.kind != "status"
    message: >-
      \${drift.tool} \${drift.kind == "status" ? "ends in another status" : drift.kind == "order" ?
      "is called in another order" : "is called with other arguments: " + drift.paths.join(", ")}`;
