import { CONFIRMING, SAMPLING, SCORES } from "./evidence.ts";

export const RUN = {
  run_id: { type: "string" },
  /** The target's label. */
  target: { type: "string" },
  kind: { type: "string", example: "prompt" },
  /** The models that answered, those of steps included. */
  models: { type: "string", list: true },
  /** The samples planned for each case. */
  repeats: { type: "int", example: 1 },
  /** Every planned sample is there. */
  finished: { type: "bool", example: true },
  /** Errored samples over all cases. */
  errors: { type: "int" },
  /** It is of `records` with no `case`, which are all samples of one case. */
  population: { type: "bool", default: false },
  /** Set on a baseline that does not exist, since the target or the suite is new. Nothing is compared then. */
  absent: { type: "bool", optional: true },
  /** For a candidate, how far its check could sample further. Absent where it could not. */
  sampling: { type: SAMPLING, optional: true },
  created_at: { type: "string", example: "2000-01-01T00:00:00.000Z" },
  prompt_digest: { type: "string", optional: true },
  dataset_digest: { type: "string", example: "test" },
  commit: { type: "string", optional: true },
  declared_tools: { type: "string", list: true, optional: true },
  /** The argument paths that do not count as drift. One of a single tool is like `refund/note`. */
  ignored_args: { type: "string", list: true, optional: true },
  /** The keys of slices whose values come from variables, if any. Shared reports leave those values out. */
  sliced_variables: { type: "string", list: true, optional: true },
} as const;

export const TARGET = {
  /** Its label. */
  name: { type: "string", example: "target" },
} as const;

export const PARTIAL = {
  /** The total of the samples that recorded the figure. */
  sum: { type: "double" },
  /** How many did. */
  samples: { type: "int" },
} as const;

export const TALLY = {
  passed: { type: "int" },
  /** The samples that were graded. */
  total: { type: "int" },
  errors: { type: "int" },
  /** Graded further samples: all of a case, or the whole rounds of a group, which its `pass_rate` includes. */
  confirming: { type: CONFIRMING, optional: true },
  /** The share of graded samples that passed, from 0 to 1. */
  pass_rate: { type: "double", optional: true },
  /** Input and output together. */
  tokens: { type: "double", optional: true },
  /** What the target cost. */
  cost_usd: { type: "double", optional: true },
  /** Stands in for `tokens` where only some samples recorded them. */
  partial_tokens: { type: PARTIAL, optional: true },
  /** Stands in for `cost_usd` where only some samples recorded it. */
  partial_cost_usd: { type: PARTIAL, optional: true },
  grader_cost_usd: { type: "double", optional: true },
  simulator_cost_usd: { type: "double", optional: true },
  /** Latencies are of the graded samples. */
  latency_p50_ms: { type: "double", optional: true },
  latency_p95_ms: { type: "double", optional: true },
} as const;

export const GROUP = {
  /** `all`, or like `locale=fr`. */
  id: { type: "string", example: "slice" },
  key: { type: "string" },
  value: { type: "string" },
  cases: { type: "int", example: 1 },
  baseline: { type: TALLY },
  candidate: { type: TALLY },
  /** The difference in pass rate. Absent when a side has no graded sample. */
  delta: { type: "double", optional: true },
  /** The 95% interval of `delta`, with each case compared with itself. */
  delta_low: { type: "double", optional: true },
  delta_high: { type: "double", optional: true },
  /** How many times all of its cases took their planned samples. */
  rounds: { type: "int", default: 1 },
  scores: SCORES,
  /** A number of cases, as are `fixed`, `flaky` and `errored`. */
  regressed: { type: "int" },
  fixed: { type: "int" },
  flaky: { type: "int" },
  errored: { type: "int" },
  /** How easily chance alone would give so large a drop in passes. Small means that the drop is real. */
  p_value: { type: "double", example: 1 },
  /** `p_value` after paying for the other groups and for further rounds. */
  p_adjusted: { type: "double", example: 1 },
} as const;
