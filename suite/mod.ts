/**
 * Turns a suite file, with its prompts and datasets, into one validated {@link Suite}. The file may be driftgate's,
 * promptdiff's or promptfoo's: nothing after this stage can tell. A suite can also be defined in code.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite } from "@driftgate/driftgate/suite";
 *
 * const suite = await defineSuite({
 *   targets: { candidate: ({ input }) => `You asked: ${input}` },
 *   defaults: { assertions: [{ type: "not_contains", value: "password" }] },
 *   cases: [{ input: "Where is my order?", assertions: [{ type: "contains", value: "order" }] }],
 * });
 * assert.match(suite.cases[0].id, /^where-is-my-order-/);
 * assert.equal(suite.cases[0].assertions.length, 2);
 * ```
 *
 * @module
 */
export { type CaseDefaults, type CaseSpec, defineSuite, type SuiteSpec, type TargetSpec } from "./define_suite.ts";
export { type LoadOptions, loadSuite } from "./load_suite.ts";
export type * from "./types.ts";
