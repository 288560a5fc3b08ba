import type { RunHeader } from "../base/model/run.ts";
import { compareText } from "../base/model/text.ts";
import type { CasePair, CaseResults } from "./case_results.ts";
import { isTraced } from "./drifts.ts";
import { distinct } from "./sets.ts";
import type { ToolDefinitions } from "./tool_definitions.ts";
import type { FactsOf } from "./tool_facts.ts";
import type { ToolChange, ViolationChange } from "./types.ts";

/**
 * Each tool that either run called, or whose definition changed. One is `removed` only if the candidate was seen to do
 * without it. Without a baseline, one is `added` only if other targets have baselines and none of those called it.
 */
export function compareTools(
  pairs: CasePair[],
  factsOf: FactsOf,
  definitions: ToolDefinitions,
  absent: RunHeader["absent"],
): ToolChange[] {
  const before = callCounts(pairs.map((pair) => pair.baseline));
  const after = callCounts(pairs.map((pair) => pair.candidate));
  const watched = pairs.filter(({ candidate }) => !candidate || isTraced(candidate));
  const judged = watched.length === pairs.length ? before : callCounts(watched.map((pair) => pair.baseline));
  const isKnown = (name: string): boolean => absent ? absent.called?.includes(name) ?? true : before.has(name);
  return distinct([...judged.keys(), ...after.keys(), ...definitions.changed]).map((name) => {
    const { effect, declaredBefore, declaredAfter } = factsOf(name);
    const status = after.has(name) ? (isKnown(name) ? "kept" : "added") : judged.has(name) ? "removed" : "kept";
    const declared = status === "removed" ? declaredBefore : declaredAfter;
    const [baseline_calls, candidate_calls] = [before.get(name) ?? 0, after.get(name) ?? 0];
    return { name, effect, declared, status, baseline_calls, candidate_calls, ...definitions.of(name) };
  });
}

/** Confirming samples would swell one side's counts, so they count only for a tool that no other sample called. */
function callCounts(cases: (CaseResults | undefined)[]): Map<string, number> {
  const planned = new Map<string, number>();
  const confirming = new Map<string, number>();
  for (const results of cases) {
    for (const outcome of results?.outcomes ?? []) {
      const counts = outcome.confirming ? confirming : planned;
      for (const { tool } of outcome.calls ?? []) counts.set(tool, (counts.get(tool) ?? 0) + 1);
    }
  }
  return new Map([...confirming, ...planned]);
}

/** The candidate's violations in one case, each once. One is new unless the baseline had that kind with that tool. */
export function violationsOf({ id, baseline, candidate }: CasePair): ViolationChange[] {
  if (!candidate?.outcomes.some((outcome) => outcome.violations?.length)) return [];
  const all = (results?: CaseResults) => results?.outcomes.flatMap((outcome) => outcome.violations ?? []) ?? [];
  const old = new Set(all(baseline).map(({ tool, kind }) => `${kind} ${tool}`));
  const found = new Map(all(candidate).map((one) => [`${one.tool}\n${one.kind}\n${one.message}`, one]));
  return [...found].sort(([a], [b]) => compareText(a, b)).map(([, { tool, kind, message }]) => (
    { case_id: id, tool, kind, message, is_new: !old.has(`${kind} ${tool}`) }
  ));
}
