const EFFECT = { type: ["read", "write", "external", "unknown"], example: "unknown" } as const;

const TOOL_IN_CASE = {
  /** The case's id. */
  case_id: { type: "string", example: "case" },
  /** The tool's name. */
  tool: { type: "string", example: "tool" },
} as const;

export const TOOL = {
  /** The name that it is called by. */
  name: { type: "string", example: "tool" },
  /** What the suite declares that it does. */
  effect: EFFECT,
  /** The target declares it. */
  declared: { type: "bool", example: true },
  /** Follows calls, not declarations. */
  status: { type: ["added", "removed", "kept"], example: "kept" },
  /** How often the baseline called it. */
  baseline_calls: { type: "int", example: 1 },
  /** How often the candidate called it. */
  candidate_calls: { type: "int", example: 1 },
} as const;

export const CALL = {
  /** The case's id. */
  case_id: TOOL_IN_CASE.case_id,
  /** Which sample of the case made it, from 0. */
  sample: { type: "int" },
  /** The tool's name. */
  tool: TOOL_IN_CASE.tool,
  /** The tool's effect. */
  effect: EFFECT,
  /** Arguments that are not an object stand under `value`. */
  args: { type: "mapping" },
  /** The distinct tools called before it in that sample. */
  earlier: { type: "string", list: true },
} as const;

export const DRIFT = {
  ...TOOL_IN_CASE,
  /** The tool's effect. */
  effect: EFFECT,
  /** What differs. */
  kind: { type: ["added", "removed", "count", "order", "args"] },
  /** The arguments that differ, like `card.number`. */
  paths: { type: "string", list: true },
} as const;

export const VIOLATION = {
  ...TOOL_IN_CASE,
  /** How the contract was broken. */
  kind: { type: ["undeclared_tool", "invalid_args", "malformed_step", "missing_tool_name"] },
  /** The same, in words. */
  message: { type: "string" },
  /** The baseline had none like it in that case. */
  is_new: { type: "bool", example: true },
} as const;
