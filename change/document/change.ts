import { CASE, CONFIRMING, SIDE } from "./cases.ts";
import { GROUP, PARTIAL, RUN, TALLY } from "./runs.ts";
import { CALL, DRIFT, TOOL, VIOLATION } from "./tools.ts";

export const CHANGE = {
  /** The version of this document's layout. */
  schema: { type: "int", example: 1 },
  /** The project that both runs are of. */
  project: { type: "string", example: "test" },
  /** The run before the change. */
  baseline: { type: RUN },
  /** The run after it. */
  candidate: { type: RUN },
  /** What differs between the two runs, their results aside. */
  changed: { type: ["kind", "prompt", "model", "settings", "tools", "cases", "assertions", "repeats"], list: true },
  /** All cases as one group. */
  summary: { type: GROUP },
  /** One group for each value of each key that is sliced by. */
  slices: { type: GROUP, list: true },
  /** Each case of either run. */
  cases: { type: CASE, list: true },
  /** Each tool that either run called. */
  tools: { type: TOOL, list: true },
  /** Every tool call of the candidate. */
  calls: { type: CALL, list: true },
  /** Each difference in how a case used a tool. */
  drifts: { type: DRIFT, list: true },
  /** Each breach of the tool contract by the candidate. */
  violations: { type: VIOLATION, list: true },
} as const;

/** Each kind of record, by the name that CEL, diagnostics and the reference give it. */
export const RECORDS = {
  Change: CHANGE,
  Run: RUN,
  Tally: TALLY,
  Partial: PARTIAL,
  Group: GROUP,
  Case: CASE,
  Side: SIDE,
  Confirming: CONFIRMING,
  Tool: TOOL,
  Call: CALL,
  Drift: DRIFT,
  Violation: VIOLATION,
} as const;
