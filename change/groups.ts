import { type CasePair, isShared, type SharedPair } from "./case_results.ts";
import { type Marks, type Standard, standardOf } from "./evidence.ts";
import { adjust, inRounds, roundsOf, stratumOf, type Values } from "./group_evidence.ts";
import { pairedInterval } from "./intervals.ts";
import { marksOf, passes } from "./marks.ts";
import { inSlice } from "./population.ts";
import { type CaseScores, caseScores, scoreChanges, scoresAcross } from "./scores.ts";
import { sliceCases } from "./slices.ts";
import { DEFAULT_ALPHA, exactTest, type Score, type Stratum } from "./statistics.ts";
import { sumTallies, tally } from "./tally.ts";
import type { CaseChange, CaseStatus, Change, Group, Tally } from "./types.ts";

type SharedCase = CaseChange & Required<Pick<CaseChange, "baseline" | "candidate">>;

/** What a group's samples show, before it is weighed against the other groups. */
type Results = Omit<Group, "id" | "key" | "value" | "cases" | CaseStatus>;

/** A case of both runs, with what its samples showed. */
export interface Member {
  pair: SharedPair;
  passes: Marks;
  scores: CaseScores;
}

export function membersOf(pairs: CasePair[]): Member[] {
  const shared = pairs.filter(isShared);
  const scoresOf = caseScores(shared);
  return shared.map((pair) => ({ pair, passes: marksOf(pair, passes), scores: scoresOf(pair) }));
}

/** The summary, then each slice that has a case in both runs. */
export function compareGroups(pairs: CasePair[], cases: CaseChange[], standard: Standard, keys?: string[]): Group[] {
  if (standard.population) return comparePopulations(pairs.filter(isShared), cases, standard, keys);
  const byId = new Map(membersOf(pairs).map((member) => [member.pair.id, member]));
  return groupsOf(cases, keys, standard, (members, slice) => {
    const shared = members.map(({ id }) => byId.get(id)).filter((member) => member !== undefined);
    return shared.length > 0 || slice.id === "all" ? resultsOf(shared, standard) : undefined;
  });
}

/** The groups of a candidate that has no baseline. A rule can still hold it to a floor or a budget. */
export function groupsAlone(pairs: CasePair[], cases: CaseChange[], standard: Standard, keys?: string[]): Group[] {
  const byId = new Map(pairs.map(({ id, candidate }) => [id, candidate]));
  return groupsOf(cases, keys, standard, (members) => alone(tally(members.flatMap(({ id }) => byId.get(id) ?? []))));
}

function alone(candidate: Tally): Results {
  return { baseline: tally([]), candidate, rounds: 1, scores: {}, ...rateChange([]) };
}

/** A slice holds some of a population's records. One that only the candidate's records are in has nothing to show. */
function comparePopulations(pairs: SharedPair[], cases: CaseChange[], standard: Standard, keys?: string[]): Group[] {
  return groupsOf(cases, keys, standard, (_, slice) => {
    const narrowed = pairs.map(({ id, baseline, candidate }) => (
      { id, baseline: inSlice(baseline, slice), candidate: inSlice(candidate, slice) }
    ));
    const isShown = slice.id === "all" || narrowed.some(({ baseline }) => baseline.planned.length > 0);
    return isShown ? resultsOf(membersOf(narrowed), standard) : undefined;
  });
}

/** A saved change document, sliced by other keys. A slice that it did not have is added up from its cases. */
export function regroup(change: Change, keys?: string[]): Change {
  const saved = new Map([change.summary, ...change.slices].map((group) => [group.id, group]));
  const standard = standardOf(change, DEFAULT_ALPHA);
  const [summary, ...slices] = groupsOf(change.cases, keys, standard, (members, { id }) => {
    if (saved.has(id) || standard.population) return saved.get(id);
    if (change.baseline.absent) return alone(sumTallies(members.flatMap(({ candidate }) => candidate ?? [])));
    const shared = members.filter((one): one is SharedCase => Boolean(one.baseline && one.candidate));
    return shared.length > 0 ? addUp(shared) : undefined;
  });
  return { ...change, summary, slices };
}

function groupsOf(
  cases: CaseChange[],
  keys: string[] | undefined,
  standard: Standard,
  results: (members: CaseChange[], slice: Pick<Group, "id" | "key">) => Results | undefined,
): Group[] {
  const groups: Group[] = [];
  for (const { members, ...name } of sliceCases(cases, (one) => one.metadata, keys)) {
    const amount = (status: CaseStatus) => members.filter((one) => one.status === status).length;
    const found = results(members, name);
    if (!found) continue;
    groups.push({
      ...name,
      ...found,
      scores: structuredClone(found.scores ?? {}),
      cases: members.length,
      regressed: amount("regressed"),
      fixed: amount("fixed"),
      flaky: amount("flaky"),
      errored: amount("errored"),
    });
  }
  const [summary, ...slices] = groups;
  // A score that never varies could not have raised an alarm, so the others need not pay for it.
  const scoresOf = (group: Group) => Object.values(group.scores).filter(({ p_value }) => p_value < 1);
  adjustTogether([summary], slices, standard);
  adjustTogether(scoresOf(summary), slices.flatMap(scoresOf), standard);
  return groups;
}

type Test = Pick<Group, "p_value" | "p_adjusted">;

function adjustTogether(suite: Test[], slices: Test[], standard: Standard): void {
  const pValues = (tests: Test[]) => tests.map(({ p_value }) => p_value);
  const adjusted = adjust(pValues(suite), pValues(slices), standard);
  for (const [i, test] of [...suite, ...slices].entries()) test.p_adjusted = adjusted[i];
}

function resultsOf(members: Member[], standard: Standard): Results {
  const rounds = roundsOf(members.map(({ passes }) => passes), standard);
  const counted = <T>(marks: Marks<T>) => inRounds(marks, rounds, standard);
  const strata = members.map(({ pair, passes }): Stratum => rounds === 1 ? pair : stratumOf(counted(passes)));
  const scores = scoresAcross(members.map(({ scores }) => scores));
  const candidates = members.map(({ pair }) => pair.candidate);
  const baseline = tally(members.map(({ pair }) => pair.baseline), candidates);
  return {
    baseline: withRounds(baseline, sumOf(strata, "baseline")),
    candidate: withRounds(tally(candidates), sumOf(strata, "candidate")),
    rounds,
    ...rateChange(strata),
    scores: scoreChanges(Array.from(scores, ([name, cases]) => [name, cases.map(counted)])),
  };
}

/** Like `resultsOf`, for a document whose samples are gone. It knows only planned samples, and mean scores. */
function addUp(cases: SharedCase[]): Results {
  const candidates = cases.map((one) => one.candidate);
  const means = cases.map(({ scores = {} }) =>
    Object.entries(scores).map(([name, { baseline, candidate }]): [string, Values<number>] => [
      name,
      { baseline: [baseline], candidate: [candidate] },
    ])
  );
  return {
    baseline: sumTallies(cases.map((one) => one.baseline), candidates),
    candidate: sumTallies(candidates),
    rounds: 1,
    ...rateChange(cases),
    scores: scoreChanges(scoresAcross(means)),
  };
}

function rateChange(strata: Stratum[]): Test & Pick<Group, "delta" | "delta_low" | "delta_high"> {
  const test = { p_value: exactTest(strata), p_adjusted: 1 };
  const [baseline, candidate] = [sumOf(strata, "baseline"), sumOf(strata, "candidate")];
  if (baseline.total === 0 || candidate.total === 0) return test;
  // One division, so that a drop of exactly a tenth is -0.1 and no less.
  const delta = (candidate.passed * baseline.total - baseline.passed * candidate.total) /
    (baseline.total * candidate.total);
  const [low, high] = pairedInterval(strata);
  return { delta, delta_low: Math.min(low, delta), delta_high: Math.max(high, delta), ...test };
}

/** Counts and totals stay those of the planned samples, so that a budget does not depend on how many rounds it took. */
function withRounds(planned: Tally, all: Score): Tally {
  if (all.total === planned.total) return planned;
  const confirming = { passed: all.passed - planned.passed, total: all.total - planned.total };
  return { ...planned, pass_rate: all.passed / all.total, confirming };
}

function sumOf(strata: Stratum[], side: keyof Stratum): Score {
  const sum = { passed: 0, total: 0 };
  for (const stratum of strata) {
    sum.passed += stratum[side].passed;
    sum.total += stratum[side].total;
  }
  return sum;
}
