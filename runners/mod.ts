/**
 * Takes samples: asks a prompt, agent, service, function or trace file for its answer to each case, and grades it.
 *
 * @module
 */
export type {
  CallStatus,
  Check,
  Effect,
  Offered,
  OfferedTool,
  Reply,
  ResponsePaths,
  Sample,
  SamplePart,
  Step,
  TurnRecord,
  Unknown,
  Usage,
  Violation,
} from "../base/model/sample.ts";
export { readTraces } from "../traces/read_traces.ts";
export type { Trace, TraceFile } from "../traces/types.ts";
export { prepareTarget } from "./prepare_target.ts";
export type { Job, PreparedTarget, PrepareOptions } from "./types.ts";
export type { PromptParts } from "../base/model/rendered_prompt.ts";
