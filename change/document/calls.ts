import { EFFECT, TOOL_IN_CASE } from "./tools.ts";

/** The fields of this record that were not recorded in full. To read one is an error, even with `has`. */
const UNKNOWN_FIELDS = { type: "string", list: true, optional: true } as const;

/** Counts from 1 the further forms of a case whose input was edited, which have samples of their own. */
const FORM = { type: "int", optional: true } as const;

const CALL_PLACE = {
  case_id: TOOL_IN_CASE.case_id,
  form: FORM,
  /** Which sample of the case made the call, from 0. */
  sample: { type: "int" },
  /** The call's index among the steps of that sample, from 0. */
  step: { type: "int", optional: true },
  tool: TOOL_IN_CASE.tool,
  effect: EFFECT,
} as const;

/** Rules also see `before`, which follows from the order of the calls. */
export const CALL = {
  ...CALL_PLACE,
  /** Arguments that are not an object stand under `value`. */
  args: { type: "mapping" },
  /** The distinct tools that had finished by then, in that sample. */
  earlier: { type: "string", list: true },
  /** Calls that a model asked for together share it. */
  turn: { type: "int", optional: true },
  status: { type: ["ok", "error", "rejected"], optional: true },
  /** What it returned: parsed if it is JSON, else text. */
  result: { type: "json", optional: true },
  /** The user's last message before it. */
  user_said: { type: "string", optional: true },
  unknown_fields: UNKNOWN_FIELDS,
} as const;

export const ARGUMENT = {
  ...CALL_PLACE,
  /** How its call ended. */
  status: CALL.status,
  /** The last key of its path. */
  name: { type: "string", example: "argument" },
  /** Like `items.0.id`. */
  path: { type: "string", example: "argument" },
  value: { type: "json" },
  /** Where the value had appeared before the call: `user`, `system` or `tool:NAME`. Empty if the model made it up. */
  origins: { type: "string", list: true, optional: true },
  /** No baseline sample of the case passed this value to this tool. */
  is_new: { type: "bool", example: true },
  unknown_fields: UNKNOWN_FIELDS,
} as const;

/** Rules also see `calls`. */
export const SAMPLE = {
  case_id: TOOL_IN_CASE.case_id,
  form: FORM,
  /** Which sample of the case it is, from 0. */
  index: { type: "int" },
  /** Absent if it ended in an error. */
  passed: { type: "bool", optional: true },
  /** It was taken beyond the planned ones, to settle a doubt. */
  confirming: { type: "bool", optional: true },
  unknown_fields: UNKNOWN_FIELDS,
} as const;
