import type { CaseChange, Change, Drift, Group } from "./types.ts";
import { sliceCases } from "./slices.ts";

/** Whether sampling stopped while some harm was neither proven nor cleared. */
export function hasUnconfirmed({ cases, drifts }: Change): boolean {
  return cases.some(isInDoubt) || drifts.some(({ unconfirmed }) => unconfirmed);
}

/** The change as it would be if all that is unconfirmed turned out to be noise. What blocks this blocks for certain. */
export function atBest(change: Change): Change {
  const doubtful = change.drifts.filter(({ unconfirmed }) => unconfirmed);
  const toolsOf = (drifts: Drift[]) => new Set(drifts.map(({ tool }) => tool));
  const proven = change.drifts.filter(({ rose, unconfirmed }) => rose && !unconfirmed);
  const doubtfulTools = toolsOf(doubtful).difference(toolsOf(proven));
  const doubtfulCalls = new Set(doubtful.map(({ case_id, tool }) => `${case_id}\n${tool}`));
  const isCertain = ({ case_id, tool }: { case_id: string; tool: string }) => !doubtfulCalls.has(`${case_id}\n${tool}`);
  const clear = groupClearer(change);
  return {
    ...change,
    summary: clear(change.summary),
    slices: change.slices.map(clear),
    cases: change.cases.flatMap((one) => isInDoubt(one) ? asNoise(one) : one),
    tools: change.tools.map((tool) => doubtfulTools.has(tool.name) ? { ...tool, status: "kept" } : tool),
    drifts: change.drifts.filter(isCertain),
    violations: change.violations.filter(isCertain),
  };
}

/** The change as it would be if each unconfirmed flip held. */
export function atWorst(change: Change): Change {
  const confirmed = (one: CaseChange): CaseChange => one.evidence === "flip" ? { ...one, evidence: "confirmed" } : one;
  return { ...change, cases: change.cases.map(confirmed) };
}

function isInDoubt({ unconfirmed, status }: CaseChange): boolean {
  return unconfirmed && status !== "fixed";
}

/** A new case that passes after all gives nothing to find. */
function asNoise({ evidence: _, ...one }: CaseChange): CaseChange[] {
  if (one.status === "added") return [];
  return [one.status === "regressed" ? { ...one, status: "flaky" } : one];
}

/** Counts a group's unconfirmed regressions as flaky cases. */
function groupClearer({ cases, slices }: Change): (group: Group) => Group {
  const regressed = cases.filter((one) => one.unconfirmed && one.status === "regressed");
  const groups = sliceCases(regressed, ({ metadata }) => metadata, slices.map(({ key }) => key));
  const amounts = new Map(groups.map(({ id, members }) => [id, members.length]));
  return (group) => {
    const amount = amounts.get(group.id) ?? 0;
    return { ...group, regressed: group.regressed - amount, flaky: group.flaky + amount };
  };
}
