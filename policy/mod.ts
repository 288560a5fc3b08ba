/**
 * Policies: YAML files of CEL rules that judge a change document. A policy is checked once, when it is compiled, and
 * can then judge any number of changes. Nothing here needs a Deno permission: files and the time are arguments.
 *
 * @module
 */
export { compilePolicy } from "./compile_policy.ts";
export { exampleChange } from "./example_change.ts";
export type * from "./types.ts";
