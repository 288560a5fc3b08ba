/**
 * Policies: YAML files of CEL rules that judge a change document. A policy is checked once, when it is compiled, and
 * can then judge any number of changes. Nothing here needs a Deno permission: files and the time are arguments.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { compilePolicy, exampleChange } from "@driftgate/driftgate/policy";
 *
 * const policy = await compilePolicy(`
 * rules:
 *   - id: no-new-write-tools
 *     each: tools
 *     when: tool.effect == "write"
 *     require: tool.status != "added"
 * `);
 * const change = exampleChange({ tools: [{ name: "delete_order", effect: "write", status: "added" }] });
 * const { verdict, findings } = policy.judge(change, new Date());
 * assert.equal(verdict, "block");
 * assert.equal(findings[0].message, 'tool.status is "added"');
 * ```
 *
 * @module
 */
export { compilePolicy } from "./compile_policy.ts";
export { exampleChange } from "./example_change.ts";
export type * from "./types.ts";
