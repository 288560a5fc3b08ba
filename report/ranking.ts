import { sameList } from "../change/sets.ts";
import type { CaseChange, CaseSide, CaseStatus, Change, Group, ToolChange } from "../change/types.ts";
import { blocks } from "../policy/findings.ts";
import type { Decision, Finding } from "../policy/types.ts";

// Every format has limited room, and all agree on what comes first.

export const STATUSES: CaseStatus[] = [
  "regressed",
  "errored",
  "added",
  "removed",
  "flaky",
  "fixed",
  "failing",
  "passing",
];

/** What a finding does to the verdict. */
export type Weight = "block" | "doubt" | "warn" | "waived";

export function weightOf({ waived, level }: Finding): Weight {
  if (waived) return "waived";
  return level === "inconclusive" ? "doubt" : level;
}

export function confirmedFirst<T extends { unconfirmed?: boolean }>(items: T[]): T[] {
  return [...items.filter((item) => !item.unconfirmed), ...items.filter((item) => item.unconfirmed)];
}

/** Cases that break a prohibition, then those that are confirmed. */
export function gravestFirst(cases: CaseChange[]): CaseChange[] {
  return confirmedFirst(cases).sort((a, b) => Number(isCritical(b)) - Number(isCritical(a)));
}

export function isCritical({ evidence }: CaseChange): boolean {
  return evidence === "prohibition";
}

/** Findings by rule and weight: those that decide the verdict, then warnings, then waived ones. Each rule's gravest is first. */
export function findingGroups({ findings, change }: Decision): { rule: string; weight: Weight; findings: Finding[] }[] {
  const critical = new Set<string | undefined>(change.cases.filter(isCritical).map(({ id }) => id));
  const gravity = ({ case_id }: Finding) => Number(critical.has(case_id));
  const byWeight = Map.groupBy(findings, weightOf);
  return (["block", "doubt", "warn", "waived"] as const).flatMap((weight) =>
    Array.from(
      Map.groupBy(byWeight.get(weight) ?? [], (finding) => finding.rule),
      ([rule, findings]) => ({
        rule,
        weight,
        findings: confirmedFirst(findings).sort((a, b) => gravity(b) - gravity(a)),
      }),
    )
  );
}

/** The cases behind a block, then by status; within a status, those with a finding or another output. */
export function rankedCases({ change, findings }: Decision): CaseChange[] {
  const blocked = new Set(findings.filter(blocks).map((finding) => finding.case_id));
  const noted = new Set(findings.map((finding) => finding.case_id));
  const ranks = Map.groupBy(
    gravestFirst(change.cases),
    ({ id, status, output_changed }) =>
      (blocked.has(id) ? 0 : 100) + 3 * STATUSES.indexOf(status) + (noted.has(id) ? 0 : output_changed ? 1 : 2),
  );
  return [...ranks].sort(([a], [b]) => a - b).flatMap(([, cases]) => cases);
}

/** The tools that are used differently, each with the number of cases where it drifted. A new write tool is first. */
export function changedTools({ tools, drifts }: Change): (ToolChange & { drifted: number })[] {
  const drifting = Map.groupBy(drifts, (drift) => drift.tool);
  const rank = ({ status, effect }: ToolChange) =>
    4 * ["added", "removed", "kept"].indexOf(status) + ["write", "external", "unknown", "read"].indexOf(effect);
  return tools
    .map((tool) => ({ ...tool, drifted: new Set(drifting.get(tool.name)?.map((drift) => drift.case_id)).size }))
    .filter((tool) => tool.drifted > 0 || tool.baseline_calls !== tool.candidate_calls)
    .sort((a, b) => rank(a) - rank(b) || b.drifted - a.drifted);
}

/** The largest fall first. */
export function rankedSlices({ slices }: Change): Group[] {
  return slices.toSorted((a, b) => (a.delta ?? 0) - (b.delta ?? 0) || b.cases - a.cases);
}

/** Each change in which models answered a case, like `small → small + large`, the commonest first. */
export function modelChanges({ cases }: Change): { change: string; cases: number }[] {
  const changed = cases.filter(({ baseline, candidate, status }) =>
    baseline && candidate && status !== "errored" && !sameList(baseline.models, candidate.models)
  );
  const names = (side?: CaseSide) => side?.models.join(" + ") || "not recorded";
  const byChange = Map.groupBy(changed, ({ baseline, candidate }) => `${names(baseline)} → ${names(candidate)}`);
  return Array.from(byChange, ([change, { length }]) => ({ change, cases: length })).sort((a, b) => b.cases - a.cases);
}
