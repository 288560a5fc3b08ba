import { argumentsOf, callsIn, unknownFields } from "../base/model/calls.ts";
import type { CaseEvidence, Run } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";
import { listArguments } from "./call_arguments.ts";
import { toldIn } from "./call_lists.ts";
import type { ToolCall } from "./types.ts";

/** The origins of one call's arguments, by path. One that cannot be told is absent. */
export type CallOrigins = Map<string, string[] | undefined>;

/** Where the arguments of each call of a sample came from, as a rule would see it. */
export function originsByStep(sample: Sample, evidence: CaseEvidence, run: Run): Map<number, CallOrigins> {
  const calls = callsIn(sample.trace ?? [], evidence.input).map((call): ToolCall => ({
    ...call,
    case_id: sample.case_id,
    sample: sample.repeat,
    effect: "unknown",
    args: unknownFields(call, sample.unknown).includes("args") ? {} : argumentsOf(call.args),
    earlier: [],
    unknown_fields: sample.unknown?.calls ? ["before"] : undefined,
  }));
  const byStep = new Map<number, CallOrigins>();
  for (const { step, path, origins } of listArguments(calls, toldIn(sample, evidence, run), () => false)) {
    byStep.getOrInsertComputed(step!, () => new Map()).set(path, origins);
  }
  return byStep;
}
