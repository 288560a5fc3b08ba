import { type CasePair, isShared } from "./case_results.ts";
import { sliceCases } from "./slices.ts";
import { exactTest, holm } from "./statistics.ts";
import { sumTallies, tally } from "./tally.ts";
import type { CaseChange, CaseStatus, Change, Group } from "./types.ts";

type SharedCase = CaseChange & Required<Pick<CaseChange, "baseline" | "candidate">>;
type Tallies = Pick<Group, "baseline" | "candidate">;

/** The summary, then each slice that has a case in both runs. */
export function compareGroups(pairs: CasePair[], cases: CaseChange[], keys?: string[]): Group[] {
  const byId = new Map(pairs.filter(isShared).map((pair) => [pair.id, pair]));
  return groupsOf(cases, keys, (shared) => {
    const members = shared.map(({ id }) => byId.get(id)!);
    const candidates = members.map((pair) => pair.candidate);
    return { baseline: tally(members.map((pair) => pair.baseline), candidates), candidate: tally(candidates) };
  });
}

/** A saved change document, sliced by other keys. A slice that it did not have is added up from its cases. */
export function regroup(change: Change, keys?: string[]): Change {
  const saved = new Map([change.summary, ...change.slices].map((group) => [group.id, group]));
  const [summary, ...slices] = groupsOf(change.cases, keys, (shared, id) => {
    const candidates = shared.map((one) => one.candidate);
    return saved.get(id) ??
      { baseline: sumTallies(shared.map((one) => one.baseline), candidates), candidate: sumTallies(candidates) };
  });
  return { ...change, summary, slices };
}

function groupsOf(
  cases: CaseChange[],
  keys: string[] | undefined,
  talliesOf: (shared: SharedCase[], id: string) => Tallies,
): Group[] {
  const groups: Group[] = [];
  for (const { members, ...name } of sliceCases(cases, (one) => one.metadata, keys)) {
    const shared = members.filter((one): one is SharedCase => Boolean(one.baseline && one.candidate));
    if (shared.length === 0 && name.id !== "all") continue;
    const { baseline, candidate } = talliesOf(shared, name.id);
    const amount = (status: CaseStatus) => members.filter((one) => one.status === status).length;
    // One division, so that a drop of exactly a tenth is -0.1 and no less.
    const delta = (candidate.passed * baseline.total - baseline.passed * candidate.total) /
      (baseline.total * candidate.total);
    groups.push({
      ...name,
      cases: members.length,
      baseline,
      candidate,
      ...Number.isNaN(delta) ? {} : { delta },
      regressed: amount("regressed"),
      fixed: amount("fixed"),
      flaky: amount("flaky"),
      errored: amount("errored"),
      p_value: exactTest(shared),
      p_adjusted: 1,
    });
  }
  const adjusted = holm(groups.map((group) => group.p_value));
  return groups.map((group, i) => ({ ...group, p_adjusted: adjusted[i] }));
}
