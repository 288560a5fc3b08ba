/**
 * The calls behind the commands: each joins several stages.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite } from "@driftgate/driftgate/suite";
 * import { runSuite } from "@driftgate/driftgate/workflow";
 *
 * const suite = await defineSuite({
 *   project: "greeter",
 *   targets: { candidate: () => "Bonjour" },
 *   cases: [{ id: "french", input: "Salut", assertions: [{ type: "contains", value: "bonjour" }] }],
 * });
 * const [run] = await runSuite(suite, { store: await Deno.makeTempDir() });
 * assert.equal(run.outcomes[0].passed, true);
 * ```
 *
 * @module
 */
export { promoteRun } from "./approve.ts";
export { exportToFile } from "./export_to_file.ts";
export type { ChangedMind } from "../change/regraded.ts";
export { type CheckOptions, checkSuite } from "./check_suite.ts";
export { type Gate, type GateOptions, loadGate } from "../gate/open_gate.ts";
export { type ReviewOptions, reviewRuns } from "./review_runs.ts";
export type { RunShape } from "../engine/run_spec.ts";
export { type FinishedRun, type RunOptions, runSuite } from "./run_suite.ts";
export type { CaseSelection } from "../engine/select.ts";
export type { Progress, SamplingOptions } from "../engine/session.ts";
export { type Backtest, backtestPolicy, type Flip } from "./backtest_policy.ts";
export { addCase, type AddCaseOptions, type AddedCase } from "../incidents/add_case.ts";
export type { IncidentCheck } from "../incidents/check_incident.ts";
export { matrixOf } from "./matrix_of.ts";
export { type Plan, type PlanOptions, planSuite } from "./plan_suite.ts";
export { readChange } from "../gate/read_change.ts";
export { type PolicyTestReport, type PolicyTestResult, testPolicies } from "./test_policies.ts";
