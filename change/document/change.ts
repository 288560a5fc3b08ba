import { ARGUMENT, CALL, SAMPLE } from "./calls.ts";
import { CASE, SIDE } from "./cases.ts";
import { CONFIRMING, SAMPLING, SCORE } from "./evidence.ts";
import { GROUP, PARTIAL, RUN, TALLY, TARGET } from "./runs.ts";
import { DRIFT, TOOL, VIOLATION } from "./tools.ts";

export const CHANGE = {
  schema: { type: "int", example: 1 },
  project: { type: "string", example: "test" },
  baseline: { type: RUN },
  candidate: { type: RUN },
  /** What differs between the two runs, their results aside. */
  changed: { type: ["kind", "prompt", "model", "settings", "tools", "cases", "assertions", "repeats"], list: true },
  /** All cases as one group. */
  summary: { type: GROUP },
  /** One group for each value of each key that is sliced by. */
  slices: { type: GROUP, list: true },
  cases: { type: CASE, list: true },
  /** Each tool that either run called. */
  tools: { type: TOOL, list: true },
  /** Every tool call of the candidate. */
  calls: { type: CALL, list: true },
  /** Each leaf of each call's arguments. */
  arguments: { type: ARGUMENT, list: true, optional: true },
  /** Each sample of the candidate. */
  samples: { type: SAMPLE, list: true, optional: true },
  /** The baseline's, as are the next two, for rules with `only`. */
  baseline_calls: { type: CALL, list: true, optional: true },
  baseline_arguments: { type: ARGUMENT, list: true, optional: true },
  baseline_samples: { type: SAMPLE, list: true, optional: true },
  drifts: { type: DRIFT, list: true },
  violations: { type: VIOLATION, list: true },
  /** Under `check --all`, the targets that only the base has. The first target's document lists them. */
  removed_targets: { type: TARGET, list: true, optional: true },
  /** The details that it holds. All but `statuses` are there only if the policy that it was made for reads them. */
  holds: {
    type: ["statuses", "results", "user_words", "arguments", "origins", "samples", "baseline"],
    list: true,
    optional: true,
  },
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
  Sampling: SAMPLING,
  Score: SCORE,
  Tool: TOOL,
  Call: CALL,
  Argument: ARGUMENT,
  Sample: SAMPLE,
  Drift: DRIFT,
  Violation: VIOLATION,
  Target: TARGET,
} as const;
