const EFFECT = { type: ["read", "write", "external", "unknown"], example: "unknown" } as const;

const TOOL_IN_CASE = {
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
} as const;

export const CALL = {
  case_id: TOOL_IN_CASE.case_id,
  /** Which sample of the case made it, from 0. */
  sample: { type: "int" },
  tool: TOOL_IN_CASE.tool,
  effect: EFFECT,
  /** Arguments that are not an object stand under `value`. */
  args: { type: "mapping" },
  /** The distinct tools called before it in that sample. */
  earlier: { type: "string", list: true },
} as const;

export const DRIFT = {
  ...TOOL_IN_CASE,
  effect: EFFECT,
  kind: { type: ["added", "removed", "count", "order", "args"] },
  /** The arguments that differ, like `card.number`. */
  paths: { type: "string", list: true },
} as const;

export const VIOLATION = {
  ...TOOL_IN_CASE,
  kind: { type: ["undeclared_tool", "invalid_args", "malformed_step", "missing_tool_name"] },
  message: { type: "string" },
  /** The baseline had none like it in that case. */
  is_new: { type: "bool", example: true },
} as const;
