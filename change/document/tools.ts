export const EFFECT = { type: ["read", "write", "external", "unknown"], example: "unknown" } as const;

export const TOOL_IN_CASE = {
  case_id: { type: "string", example: "case" },
  tool: { type: "string", example: "tool" },
} as const;

export const TOOL = {
  name: { type: "string", example: "tool" },
  /** What the suite declares that it does. */
  effect: EFFECT,
  declared: { type: "bool", example: true },
  /** Follows calls, not declarations. */
  status: { type: ["added", "removed", "kept"], example: "kept" },
  baseline_calls: { type: "int", example: 1 },
  candidate_calls: { type: "int", example: 1 },
  /** The candidate's model was offered it. Absent where no tools were captured or declared. */
  offered: { type: "bool", optional: true },
  baseline_offered: { type: "bool", optional: true },
  /** Absent unless both sides offered it, as is `schema_changed`. */
  description_changed: { type: "bool", optional: true },
  schema_changed: { type: "bool", optional: true },
} as const;

export const DRIFT = {
  ...TOOL_IN_CASE,
  effect: EFFECT,
  kind: { type: ["added", "removed", "count", "order", "args", "status"] },
  /** The arguments that differ, like `card.number`. */
  paths: { type: "string", list: true },
  /** The case calls the tool for the first time or, if it can do harm, in more of its samples beyond chance. */
  rose: { type: "bool", default: false },
  /** Sampling stopped before that was settled. */
  unconfirmed: { type: "bool", default: false },
} as const;

export const VIOLATION = {
  ...TOOL_IN_CASE,
  kind: { type: ["undeclared_tool", "invalid_args", "malformed_step", "missing_tool_name"] },
  message: { type: "string" },
  /** The baseline had none like it in that case. */
  is_new: { type: "bool", example: true },
} as const;
