import { SCORES } from "./evidence.ts";
import { TALLY } from "./runs.ts";

export const SIDE = {
  ...TALLY,
  /** The distinct tools that it called. */
  tools: { type: "string", list: true },
  models: { type: "string", list: true },
  /** The labels of the assertions that failed in any sample. */
  failed: { type: "string", list: true },
  assertions: { type: "int", default: 1 },
  /** Its tool calls are known. When they are not, `tools` is empty and the case shows no drift. */
  traced: { type: "bool", default: true },
  /** Some sample's record says that it lacks calls, or has no trace where another has. */
  partly_traced: { type: "bool", default: false },
  /** The arguments of some call were cut short or redacted, so drift in them may not show. */
  lacks_arguments: { type: "bool", optional: true },
} as const;

export const CASE = {
  id: { type: "string", example: "case" },
  /** What shared reports call it, where its id was made from its input. */
  public_name: { type: "string", optional: true },
  status: {
    type: ["added", "removed", "errored", "regressed", "fixed", "flaky", "passing", "failing"],
    example: "passing",
  },
  /** Why a regression is believed. A new case that breaks a prohibition has `prohibition` too. */
  evidence: { type: ["prohibition", "significant", "confirmed", "flip"], optional: true },
  /** Sampling stopped before the status was settled. */
  unconfirmed: { type: "bool", default: false },
  metadata: { type: "mapping" },
  /** The change edits what it asks, or how it is graded. */
  redefined: { type: "bool" },
  /** The status and the sides are those of the form that it had before the edit. */
  old_form: { type: "bool", optional: true },
  /** Why the candidate could not be judged on that form. */
  not_applied: { type: "string", optional: true },
  /** Assertions that the baseline passed, and that the change removes or loosens. */
  dropped: { type: "string", list: true },
  /** Both runs have it, and one of its assertions passed in either. Absent in older documents. */
  checked: { type: "bool", optional: true },
  /** One and the same prohibition failed in both runs. */
  breached_in_both: { type: "bool", default: false },
  /** One side gave an output that the other never did. */
  output_changed: { type: "bool" },
  /** How each score moved over its planned samples. */
  scores: SCORES,
  /** Absent for an added case. */
  baseline: { type: SIDE, optional: true },
  /** Absent for a removed case. */
  candidate: { type: SIDE, optional: true },
} as const;
