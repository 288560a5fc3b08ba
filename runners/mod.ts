/**
 * Takes samples: asks a prompt, agent, service, function or trace file for its answer to each case, checks the tool
 * contract, grades the answer and removes secrets from it.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite } from "@driftgate/driftgate/suite";
 * import { prepareTarget, type Sample, schedule } from "@driftgate/driftgate/runners";
 *
 * const suite = await defineSuite({
 *   project: "greeter",
 *   targets: { candidate: ({ input }) => `Hello, ${input}` },
 *   cases: [{ id: "world", input: "world", assertions: [{ type: "contains", value: "hello" }] }],
 * });
 * const target = await prepareTarget(suite, suite.targets[0]);
 * const samples: Sample[] = [];
 * await schedule(target.cases.map((testCase) => ({ target, case: testCase, repeat: 0 })), {
 *   concurrency: 8,
 *   onSample: (_job, sample) => samples.push(sample),
 * });
 * await target.close();
 * assert.deepEqual(samples.map(({ output, passed }) => [output, passed]), [["Hello, world", true]]);
 * ```
 *
 * @module
 */
export type { Check, Reply, Sample, Step, Usage, Violation } from "../base/model/sample.ts";
export { prepareTarget } from "./prepare_target.ts";
export { schedule, type ScheduleOptions } from "../engine/schedule.ts";
export { readTraces } from "../traces/read_traces.ts";
export type { Trace, TraceFile } from "../traces/types.ts";
export type { Executor, Job, PreparedTarget, PrepareOptions } from "./types.ts";
