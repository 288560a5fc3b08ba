export const RUN = {
  /** Its id in the store. */
  run_id: { type: "string" },
  /** The target's label. */
  target: { type: "string" },
  /** The target's kind. */
  kind: { type: "string", example: "prompt" },
  /** The models that answered, those of steps included. */
  models: { type: "string", list: true },
  /** The samples planned for each case. */
  repeats: { type: "int", example: 1 },
  /** Every planned sample is there. */
  finished: { type: "bool", example: true },
  /** Errored samples over all cases. */
  errors: { type: "int" },
  /** When it began, in ISO 8601. */
  created_at: { type: "string", example: "2000-01-01T00:00:00.000Z" },
  /** Stands for the text of its prompt. */
  prompt_digest: { type: "string", optional: true },
  /** Stands for its cases. */
  dataset_digest: { type: "string", example: "test" },
  /** The git commit that it ran at. */
  commit: { type: "string", optional: true },
  /** The tools that the target declares, if any. */
  declared_tools: { type: "string", list: true, optional: true },
} as const;

export const PARTIAL = {
  /** The total of the samples that recorded the figure. */
  sum: { type: "double" },
  /** How many did. */
  samples: { type: "int" },
} as const;

export const TALLY = {
  /** The samples that passed. */
  passed: { type: "int" },
  /** The samples that were graded. */
  total: { type: "int" },
  /** The samples that ended in an error. */
  errors: { type: "int" },
  /** `passed` over `total`, from 0 to 1. */
  pass_rate: { type: "double", optional: true },
  /** Input and output together. */
  tokens: { type: "double", optional: true },
  /** What the target cost. */
  cost_usd: { type: "double", optional: true },
  /** Stands in for `tokens` where only some samples recorded them. */
  partial_tokens: { type: PARTIAL, optional: true },
  /** Stands in for `cost_usd` where only some samples recorded it. */
  partial_cost_usd: { type: PARTIAL, optional: true },
  /** What grading cost. */
  grader_cost_usd: { type: "double", optional: true },
  /** The median latency of the graded samples. */
  latency_p50_ms: { type: "double", optional: true },
  /** Their 95th percentile. */
  latency_p95_ms: { type: "double", optional: true },
} as const;

export const GROUP = {
  /** `all`, or like `locale=fr`. */
  id: { type: "string", example: "slice" },
  /** The metadata key of a slice. */
  key: { type: "string" },
  /** The value that its cases share. */
  value: { type: "string" },
  /** How many cases it has. */
  cases: { type: "int", example: 1 },
  /** The baseline's results. */
  baseline: { type: TALLY },
  /** The candidate's results. */
  candidate: { type: TALLY },
  /** The difference in pass rate. Absent when a side has no graded sample. */
  delta: { type: "double", optional: true },
  /** How many of its cases regressed. */
  regressed: { type: "int" },
  /** How many were fixed. */
  fixed: { type: "int" },
  /** How many are flaky. */
  flaky: { type: "int" },
  /** How many errored. */
  errored: { type: "int" },
  /** How easily chance alone would give so large a drop in passes. Small means that the drop is real. */
  p_value: { type: "double", example: 1 },
  /** `p_value` after Holm's correction over the summary and all slices. */
  p_adjusted: { type: "double", example: 1 },
} as const;
