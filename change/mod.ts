/**
 * Reduces two runs to a change document: what happened to each case and slice, which tools drifted, and how much of it
 * chance explains. Nothing here does I/O.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { exactTest, wilson } from "@driftgate/driftgate/change";
 *
 * // Three failures in a row, after three passes, are not yet beyond chance.
 * const flip = { baseline: { passed: 3, total: 3 }, candidate: { passed: 0, total: 3 } };
 * assert.equal(exactTest([flip]), 0.05);
 * assert.equal(wilson(8, 10)[0].toFixed(2), "0.49");
 * ```
 *
 * @module
 */
export { compareRuns } from "./compare_runs.ts";
export { confirmFlips, type Sampler } from "./confirm.ts";
export { looksNoisy } from "./looks_noisy.ts";
export { buildMatrix } from "./matrix.ts";
export { alignRedacted, redactRun } from "./redaction.ts";
export { exactTest, holm, type Score, type Stratum, wilson } from "./statistics.ts";
export type * from "./types.ts";
export { unexcusedErrors } from "./unexcused_errors.ts";
