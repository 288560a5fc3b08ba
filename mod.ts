/**
 * driftgate runs two versions of a prompt or agent on the same cases, reduces the runs to one change document, and
 * judges it by a policy of CEL rules. This module is the whole API; each stage is also an entry point of its own.
 *
 * @module
 */
export * from "./assertions/mod.ts";
export * from "./change/mod.ts";
export * from "./policy/mod.ts";
export * from "./prompts/mod.ts";
export * from "./report/mod.ts";
export * from "./runners/mod.ts";
export * from "./store/mod.ts";
export * from "./suite/mod.ts";
export * from "./workflow/mod.ts";

export type { Output } from "./base/host/program.ts";
export type { FunctionFile } from "./base/host/workers/protocol.ts";
export type { Conversation, ScriptedTurn, SimulatedUser } from "./base/model/conversation.ts";
export { type Diagnostic, InputError, type Position, Refusal } from "./base/model/errors.ts";
export type { Json, JsonObject } from "./base/model/json.ts";
export type * from "./base/model/provider.ts";
export type { OfferedDigests } from "./base/model/offered.ts";
export type { Outcome } from "./base/model/outcome.ts";
export type {
  AssertionInfo,
  CaseEvidence,
  CaseForm,
  CaseText,
  ExamInfo,
  Metric,
  OwnInput,
  Provenance,
  Run,
  RunCase,
  RunHeader,
  RunWithEvidence,
} from "./base/model/run.ts";
export type { Stub, Stubs } from "./base/model/stubs.ts";
export type { TargetInfo, ToolDeclaration } from "./base/model/target_info.ts";
