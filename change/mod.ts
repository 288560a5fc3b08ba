/**
 * Reduces two runs to a change document: what happened to each case and slice, which tools drifted, and how much of it
 * chance explains. Nothing here does I/O.
 *
 * @module
 */
export { compareRuns } from "./compare_runs.ts";
export type * from "./types.ts";
