/**
 * Turns a suite file, with its prompts and datasets, into one validated {@link Suite}. The file may be driftgate's,
 * promptdiff's or promptfoo's: nothing after this stage can tell. A suite can also be defined in code.
 *
 * @module
 */
export {
  type CaseDefaults,
  type CaseSpec,
  type ConversationSpec,
  defineSuite,
  type SuiteSpec,
  type TargetSpec,
} from "./define_suite.ts";
export { type LoadOptions, loadSuite } from "./load_suite.ts";
export type * from "./types.ts";
