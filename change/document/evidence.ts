export const SAMPLING = {
  /** The most further samples of one case on one side. */
  confirm: { type: "int" },
  /** The baseline could be sampled again too. */
  live_baseline: { type: "bool" },
  /** The cases that share `alpha`, those of other shards included. */
  cases: { type: "int" },
  shards: { type: "int", example: 1 },
} as const;

export const CONFIRMING = { passed: { type: "int" }, total: { type: "int" } } as const;

export const SCORE = {
  /** The mean score on each side. */
  baseline: { type: "double" },
  candidate: { type: "double" },
  delta: { type: "double" },
  /** The 95% interval of `delta`. */
  delta_low: { type: "double" },
  delta_high: { type: "double" },
  /** How easily chance alone would give so large a fall. */
  p_value: { type: "double", example: 1 },
  /** In a group, `p_value` after paying for the other scores, slices and rounds. */
  p_adjusted: { type: "double", example: 1 },
} as const;

/** By an assertion's `metric`, or the type of a graded assertion. */
export const SCORES = { type: SCORE, map: true } as const;
