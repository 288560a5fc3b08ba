/**
 * Grades one reply. An assertion is compiled once from what a suite writes, and then says of each reply that it passed,
 * that it failed, or that it cannot tell, which is an error.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { compileAssertion, gradeReply } from "@driftgate/driftgate/assertions";
 *
 * const assertions = [
 *   await compileAssertion({ type: "contains", value: "refund" }),
 *   await compileAssertion({ type: "tool_not_called", name: "delete_order" }),
 * ];
 * const reply = { output: "Your refund is on its way.", trace: [{ type: "tool" as const, name: "delete_order" }] };
 * const context = { case_id: "late", variables: {}, metadata: {}, ask: () => Promise.reject(new Error("no grader")) };
 *
 * const grade = await gradeReply({ assertions }, reply, context);
 * assert.deepEqual(grade.checks.map((check) => check.passed), [true, false]);
 * ```
 *
 * @module
 */
export { compileAssertion } from "./compile.ts";
export { gradeReply } from "./grade.ts";
export type { Assertion, AssertionSpec, Grade, Grading, GradingContext, Judgement } from "./types.ts";
