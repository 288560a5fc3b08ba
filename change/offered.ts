import type { OfferedDigests } from "../base/model/offered.ts";

/** One run's samples of a case. */
type Side = { outcomes: { offered?: OfferedDigests }[] };

/** A prompt may hold a case's own words, so each case is compared only with itself. */
type Pair = { baseline?: Side; candidate?: Side };

/** One tool, as the two runs described it to their models. */
export interface OfferedToolChange {
  /** Absent when that run recorded no tool definitions. */
  in_baseline?: boolean;
  in_candidate?: boolean;
  /** Absent unless both runs offered the tool in one case. */
  description_changed?: boolean;
  schema_changed?: boolean;
}

/** Each tool that a model of either run was offered, by name. */
export function compareOfferedTools(pairs: Pair[]): Map<string, OfferedToolChange> {
  const [before, after] = [
    toolNames(pairs.map((pair) => pair.baseline)),
    toolNames(pairs.map((pair) => pair.candidate)),
  ];
  const changes = new Map<string, OfferedToolChange>();
  for (const name of [...before ?? [], ...after ?? []]) {
    changes.set(name, { in_baseline: before?.has(name), in_candidate: after?.has(name) });
  }
  if (!before || !after) return changes;
  for (const { baseline, candidate } of pairs) {
    const [old, now] = [baseline, candidate].map((side) =>
      Map.groupBy(recorded([side], "tools") ?? [], ({ name }) => name)
    );
    for (const [name, definitions] of now) {
      const earlier = old.get(name);
      if (!earlier) continue;
      const change = changes.get(name)!;
      const differs = (part: "description" | "schema") =>
        isReplaced(earlier.map((tool) => tool[part]), definitions.map((tool) => tool[part]));
      change.description_changed ||= differs("description");
      change.schema_changed ||= differs("schema");
    }
  }
  return changes;
}

/** Whether some case was given another system prompt. */
export function offeredPromptDiffers({ baseline, candidate }: Pair): boolean {
  const [before, after] = [recorded([baseline], "system_prompts"), recorded([candidate], "system_prompts")];
  if (!before || !after) return false;
  return (before.length === 0) !== (after.length === 0) || isReplaced(before, after);
}

/** Whether a tool was added, removed or described anew, going by the cases that both runs recorded tools for. */
export function offeredToolsDiffer(pairs: Pair[]): boolean {
  const comparable = pairs.filter((pair) => recorded([pair.baseline], "tools") && recorded([pair.candidate], "tools"));
  const edited = compareOfferedTools(comparable).values().some((tool) =>
    tool.description_changed || tool.schema_changed
  );
  const sameRoute = compareOfferedTools(comparable.filter(reachSameAgents));
  return edited || sameRoute.values().some((tool) => tool.in_baseline !== tool.in_candidate);
}

/** A side that handed over to one more agent has that agent's prompt and tools too, though nobody edited either. */
function reachSameAgents({ baseline, candidate }: Pair): boolean {
  const [before, after] = [baseline, candidate].map((side) => new Set(recorded([side], "system_prompts")));
  const [fewer, more] = before.size < after.size ? [before, after] : [after, before];
  return fewer.size === more.size || fewer.size === 0 || !fewer.isSubsetOf(more);
}

/** Each side has a text that the other lacks. One that only has more went further, or was sampled more often. */
function isReplaced(before: string[], after: string[]): boolean {
  const [old, now] = [new Set(before), new Set(after)];
  return !old.isSubsetOf(now) && !now.isSubsetOf(old);
}

function toolNames(sides: (Side | undefined)[]): Set<string> | undefined {
  const tools = recorded(sides, "tools");
  return tools && new Set(tools.map(({ name }) => name));
}

/** That part of what the samples were offered. Absent when none of them recorded it. */
function recorded<Part extends keyof OfferedDigests>(sides: (Side | undefined)[], part: Part): OfferedDigests[Part] {
  let lists: Set<OfferedDigests[Part]> | undefined;
  for (const side of sides) {
    for (const { offered } of side?.outcomes ?? []) {
      if (offered?.[part]) (lists ??= new Set()).add(offered[part]);
    }
  }
  return lists && [...lists].flat() as OfferedDigests[Part];
}
