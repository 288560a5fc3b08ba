// From a finding to its sample and step within a case.
import { canonicalJson } from "../../../base/model/json.ts";
import type { AssertionInfo } from "../../../base/model/run.ts";
import type { Sample, Step } from "../../../base/model/sample.ts";
import { callDifferences } from "../../../change/call_differences.ts";
import type { FactsOf } from "../../../change/tool_facts.ts";
import type { Finding } from "../../../policy/types.ts";
import type { Sides } from "../../sides.ts";
import type { Place } from "./address.ts";
import type { Lead } from "./leads.ts";

export interface Located {
  finding: Finding;
  place: Place;
}

type Spot = Omit<Place, "case_id">;

/** A finding on a call says where it is. One on a tool or a drift leads to a call that shows it, where there is one. */
export function locate({ finding, case_id, each, tool }: Lead, held?: { sides: Sides; factsOf: FactsOf }): Located {
  const { form, sample, step } = finding;
  let spot: Spot | undefined;
  if (held && sample !== undefined) spot = { form, side: "candidate", sample, step };
  else if (held && tool !== undefined) {
    if (each === "violations") spot = violatingCall(tool, finding.message, held.sides);
    spot ??= tellingCall(tool, held.sides, held.factsOf);
  }
  return { finding, place: { case_id, ...spot } };
}

/** The violation of that tool that the finding's `message` quotes, or else the first. */
function violatingCall(tool: string, message: string, { candidate }: Sides): Spot | undefined {
  const all = candidate.samples.flatMap((sample) =>
    sample.violations?.filter((one) => one.tool === tool).map((violation) => ({ sample, violation })) ?? []
  );
  const found = all.find(({ violation }) => message.includes(violation.message)) ?? all[0];
  if (!found) return undefined;
  const { sample, violation: { call } } = found;
  const steps = sample.trace?.flatMap(({ type }, step) => type === "tool" ? step : []);
  // A run of version 0.1 does not say which call it was.
  const own = callsOf(tool, sample);
  const step = call === undefined ? own.length === 1 ? own[0] : undefined : steps?.[call];
  return { side: "candidate", sample: sample.repeat, step };
}

/** A call that the baseline never made, else one that differs from its first sample's, else any call of the tool. */
function tellingCall(tool: string, sides: Sides, factsOf: FactsOf): Spot | undefined {
  const { baseline: { samples: before }, candidate: { samples: after } } = sides;
  const keyOf = ({ input, status }: Step) => `${status} ${canonicalJson(input)}`;
  const seen = new Set(before.flatMap((sample) => callsOf(tool, sample).map((step) => keyOf(sample.trace![step]))));
  for (const sample of after) {
    const step = callsOf(tool, sample).find((step) => !seen.has(keyOf(sample.trace![step])));
    if (step !== undefined) return { side: "candidate", sample: sample.repeat, step };
  }

  const old = before.find((sample) => callsOf(tool, sample).length > 0);
  for (const sample of old ? after : []) {
    const found = callDifferences(old!, sample, factsOf).find(({ cause }) => "tool" in cause && cause.tool === tool);
    if (!found) continue;
    return found.cause.kind === "removed" || found.cause.kind === "fewer"
      ? { side: "baseline", sample: old!.repeat, step: found.baseline_step }
      : { side: "candidate", sample: sample.repeat, step: found.candidate_step };
  }
  const user = after.find((sample) => callsOf(tool, sample).length > 0);
  return user && { side: "candidate", sample: user.repeat, step: callsOf(tool, user)[0] };
}

/** For each assertion about a tool that the sample fails, its first call of that tool: in that turn, if it names one. */
export function suspectCalls(sample: Sample, assertions: AssertionInfo[]): number[] {
  const failed = new Set(sample.checks?.filter(({ passed }) => !passed).map(({ id }) => id));
  return assertions.flatMap(({ id, needs_trace, spec }) => {
    if (!failed.has(id) || !needs_trace || typeof spec?.name !== "string") return [];
    const [start, end] = sample.turns?.[Number(spec.turn) - 1]?.steps ?? [0, Infinity];
    return callsOf(spec.name, sample).find((step) => step >= start && step < end) ?? [];
  });
}

/** The steps at which a sample called a tool. */
function callsOf(tool: string, { trace = [] }: Sample): number[] {
  return trace.flatMap(({ type, name }, step) => type === "tool" && name === tool ? step : []);
}
