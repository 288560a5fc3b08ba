import type { Change } from "../change/types.ts";
import type { RuleResult } from "./types.ts";

/** The lists that are made from traces. Without a trace they are empty, as if no tool had been called. */
export const TRACE_LISTS: Set<string> = new Set(["tools", "calls", "drifts", "violations"]);

/** Why the candidate's tool calls are unknown, if they are. A case that errored is a doubt of its own. */
export function unknownCalls({ baseline, candidate, cases }: Change): RuleResult["error"] {
  const graded = cases.filter((one) => one.candidate?.total && one.status !== "errored");
  const untraced = graded.filter((one) => one.candidate!.traced === false);
  if (untraced.length === 0) return undefined;
  const because = (cause: string): RuleResult["error"] => ({
    message: `tool calls are unknown, as ${cause}`,
    help: 'have the target print "trace" ([] for no calls), or set "capture" on it',
  });
  const neverTraced = untraced.length === graded.length;
  if (neverTraced && candidate.declared_tools?.length) {
    return because("the candidate declares tools and recorded no trace");
  }
  // A prompt counts as traced, but had no trace for its successor to lose.
  if (neverTraced && baseline.kind === "prompt" && candidate.kind !== "prompt") return undefined;
  const lost = untraced.filter((one) => one.baseline && one.baseline.traced !== false);
  if (lost.length === 0) return undefined;
  return because(`the candidate recorded no trace for "${lost[0].id}"${lost[1] ? ` and ${lost.length - 1} more` : ""}`);
}
