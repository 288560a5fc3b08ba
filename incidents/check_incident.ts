import { compileAssertion } from "../assertions/compile.ts";
import type { AssertionSpec } from "../assertions/types.ts";
import { messageOf } from "../base/model/errors.ts";
import { clip } from "../base/model/text.ts";
import { readsOutput } from "../runners/targets/trace.ts";
import { cannotAdd } from "./errors.ts";
import type { Incident } from "./incident.ts";
import type { RecordedTurn } from "./recorded_turns.ts";

/** How the incident itself fares on one assertion. */
export interface IncidentCheck {
  assertion: string;
  passed: boolean;
  message?: string;
}

/** One assertion on a reply of the incident, or on one of its turns. */
export async function checkOn(incident: Incident, reply: RecordedTurn, spec: AssertionSpec): Promise<IncidentCheck> {
  const { id: case_id, variables = {}, metadata = {}, tools } = incident;
  const ask = () => Promise.reject(new Error("it needs a grader; add such an assertion to the case afterwards"));
  const context = { case_id, input: reply.input ?? incident.input, variables, metadata, tools, ask };
  try {
    const assertion = await compileAssertion(spec);
    if (reply.output === undefined && readsOutput(assertion)) throw new Error("the trace did not record the answer");
    if (!reply.trace && assertion.needs_trace) throw new Error("it recorded no steps, so its calls are unknown");
    const { passed, message } = await assertion.grade({ ...reply, output: reply.output ?? "" }, context);
    return passed ? { assertion: assertion.label, passed } : { assertion: assertion.label, passed, message };
  } catch (error) {
    throw cannotAdd(`${clip(JSON.stringify(spec), 80)} cannot be checked on the incident: ${messageOf(error)}`);
  }
}

export function toolsCalled({ replies }: Incident): string[] {
  const steps = replies.flatMap(({ trace = [] }) => trace);
  return [...new Set(steps.flatMap((step) => step.type === "tool" && step.name || []))];
}

export function describeCalls(incident: Incident): string {
  if (!incident.replies.some(({ trace }) => trace)) return "it recorded no steps";
  return `it called ${clip(toolsCalled(incident).join(", "), 300) || "no tool"}`;
}
