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

export const lostTraces = (level: string): string => `
  - id: no-lost-traces
    description: Tool calls can be compared only where both runs recorded a trace.
    level: ${level}
    each: cases
    require: case.status in ["added", "removed", "errored"] || case.baseline.traced == case.candidate.traced
    message: 'the \${case.baseline.traced ? "candidate" : "baseline"} recorded no trace, so its tool calls are unknown'`;

export const TOOL_RULES = `${toolDrift("warn")}${callDeltas("warn")}${lostTraces("warn")}
  - id: no-call-drift
    description: Each case calls its tools in the same order and with the same arguments.
    level: warn
    each: drifts
    require: drift.kind != "order" && drift.kind != "args"
    message: >-
      \${drift.tool} is called \${drift.kind == "order" ? "in another order" : "with other arguments: " +
      drift.paths.join(", ")}`;
