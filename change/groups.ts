import { type CasePair, isShared } from "./case_results.ts";
import { sliceCases } from "./slices.ts";
import { exactTest, holm } from "./statistics.ts";
import { tally } from "./tally.ts";
import type { CaseChange, Group } from "./types.ts";

/** The summary, then each slice that has a case in both runs. `cases` is in the order of `pairs`. */
export function compareGroups(pairs: CasePair[], cases: CaseChange[], keys?: string[]): Group[] {
  const groups: Group[] = [];
  for (const { members, ...name } of sliceCases(cases.map((_, i) => i), (i) => cases[i].metadata, keys)) {
    const shared = members.map((i) => pairs[i]).filter(isShared);
    if (shared.length === 0 && groups.length > 0) continue;
    const candidates = shared.map((pair) => pair.candidate);
    const baseline = tally(shared.map((pair) => pair.baseline), candidates);
    const candidate = tally(candidates);
    const statuses = { regressed: 0, fixed: 0, flaky: 0, errored: 0 };
    for (const i of members) if (cases[i].status in statuses) statuses[cases[i].status as keyof typeof statuses]++;
    // One division, so that a drop of exactly a tenth is -0.1 and no less.
    const delta = (candidate.passed * baseline.total - baseline.passed * candidate.total) /
      (baseline.total * candidate.total);
    groups.push({
      ...name,
      cases: members.length,
      baseline,
      candidate,
      ...Number.isNaN(delta) ? {} : { delta },
      ...statuses,
      p_value: exactTest(shared),
      p_adjusted: 1,
    });
  }
  holm(groups.map((group) => group.p_value)).forEach((adjusted, i) => groups[i].p_adjusted = adjusted);
  return groups;
}
