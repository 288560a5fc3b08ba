/**
 * The calls behind the commands: each joins several stages.
 *
 * @module
 */
export type { Regrading } from "../change/regraded.ts";
export type { RunShape } from "../engine/run_spec.ts";
export type { CaseSelection } from "../engine/select.ts";
export type { Progress, SamplingOptions } from "../engine/session.ts";
export type { GateOptions } from "../gate/open_gate.ts";
export type { SideOptions } from "../gate/open_sides.ts";
export { promoteRun } from "./approve.ts";
export { checkAll, type CheckOptions, checkSuite } from "./check_suite.ts";
export { type ReviewOptions, reviewRuns } from "./review_runs.ts";
export { type FinishedRun, type RunOptions, runSuite } from "./run_suite.ts";
