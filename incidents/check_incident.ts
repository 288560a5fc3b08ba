import { compileAssertion } from "../assertions/compile.ts";
import type { AssertionSpec } from "../assertions/types.ts";
import { messageOf } from "../base/model/errors.ts";
import { clip } from "../base/model/text.ts";
import { readsOutput } from "../runners/targets/trace.ts";
import { cannotAdd } from "./errors.ts";
import type { Incident } from "./incident.ts";

/** How the incident itself fares on one assertion. */
export interface IncidentCheck {
  assertion: string;
  passed: boolean;
  message?: string;
}

/** Each assertion on the incident's own answer. Where a case was repeated, one failing sample is enough. */
export async function checksOn(incident: Incident, specs: AssertionSpec[]): Promise<IncidentCheck[]> {
  const { id: case_id, input, variables = {}, metadata = {}, tools, replies } = incident;
  const ask = () => Promise.reject(new Error("it needs a grader; add such an assertion to the case afterwards"));
  const context = { case_id, input, variables, metadata, tools, ask };
  return await Promise.all(specs.map(async (spec) => {
    try {
      const assertion = await compileAssertion(spec);
      for (const recorded of replies) {
        if (recorded.output === undefined && readsOutput(assertion)) {
          throw new Error("the trace did not record the answer");
        }
        if (!recorded.trace && assertion.needs_trace) throw new Error("it recorded no steps, so its calls are unknown");
        const { passed, message } = await assertion.grade({ ...recorded, output: recorded.output ?? "" }, context);
        if (!passed) return { assertion: assertion.label, passed, message };
      }
      return { assertion: assertion.label, passed: true };
    } catch (error) {
      throw cannotAdd(`${clip(JSON.stringify(spec), 80)} cannot be checked on the incident: ${messageOf(error)}`);
    }
  }));
}

export function toolsCalled({ replies }: Incident): string[] {
  const steps = replies.flatMap(({ trace = [] }) => trace);
  return [...new Set(steps.flatMap((step) => step.type === "tool" && step.name || []))];
}

export function describeCalls(incident: Incident): string {
  if (!incident.replies.some(({ trace }) => trace)) return "it recorded no steps";
  return `it called ${clip(toolsCalled(incident).join(", "), 300) || "no tool"}`;
}
