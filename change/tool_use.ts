import { compareText } from "../base/model/text.ts";
import { argumentsOf } from "./arguments.ts";
import type { CasePair, CaseResults } from "./case_results.ts";
import { isTraced } from "./drifts.ts";
import { distinct } from "./sets.ts";
import type { FactsOf } from "./tool_facts.ts";
import type { ToolCall, ToolChange, ViolationChange } from "./types.ts";

/** Each tool that either run called. One is `removed` only if the candidate was seen to do without it. */
export function compareTools(pairs: CasePair[], factsOf: FactsOf): ToolChange[] {
  const before = callCounts(pairs.map((pair) => pair.baseline));
  const after = callCounts(pairs.map((pair) => pair.candidate));
  const watched = pairs.filter(({ candidate }) => !candidate || isTraced(candidate));
  const judged = watched.length === pairs.length ? before : callCounts(watched.map((pair) => pair.baseline));
  return distinct([...judged.keys(), ...after.keys()]).map((name) => {
    const { effect, declaredBefore, declaredAfter } = factsOf(name);
    const status = !before.has(name) ? "added" : after.has(name) ? "kept" : "removed";
    const declared = status === "removed" ? declaredBefore : declaredAfter;
    const [baseline_calls, candidate_calls] = [before.get(name) ?? 0, after.get(name) ?? 0];
    return { name, effect, declared, status, baseline_calls, candidate_calls };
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

/** Every call that the candidate made, in errored and confirming samples too: they all happened. */
export function listCalls(pairs: CasePair[], factsOf: FactsOf): ToolCall[] {
  const calls: ToolCall[] = [];
  for (const { id, candidate } of pairs) {
    for (const outcome of candidate?.outcomes ?? []) {
      let earlier: string[] = [];
      for (const { tool, args } of outcome.calls ?? []) {
        const { effect } = factsOf(tool);
        calls.push({ case_id: id, sample: outcome.repeat, tool, effect, args: argumentsOf(args), earlier });
        if (!earlier.includes(tool)) earlier = earlier.concat(tool);
      }
    }
  }
  return calls;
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
