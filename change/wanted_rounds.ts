import type { CasePair } from "./case_results.ts";
import type { Standard, Want } from "./evidence.ts";
import { adjust, allValues, isPromising, nextRound, plannedValues, roundsOf, stratumOf } from "./group_evidence.ts";
import type { Member } from "./groups.ts";
import { scoreShift } from "./score_shift.ts";
import { scoresAcross } from "./scores.ts";
import { sliceCases } from "./slices.ts";
import { exactTest } from "./statistics.ts";

/** What decides whether a group gets another round. */
export interface RoundOptions {
  standard: Standard;
  minScoreDrop: number;
  /** Cases that regressed by themselves. They are no sign that the rest of their group fell. */
  regressed: Set<CasePair>;
  /** The metadata keys to slice by. */
  keys?: string[];
}

/** The next round of the suite and of each slice, where a fall in its pass rate or a score is possible but unproven. */
export function wantedRounds(members: Member[], options: RoundOptions): Want[] {
  const [suite, ...slices] = sliceCases(members, ({ pair }) => pair.candidate.definition.metadata, options.keys);
  return [
    ...roundOf(suite.members, { rates: 1, scores: 1 }, options),
    // Slices are many, so their pass rates need a stronger sign. A score must already have fallen far enough to matter.
    ...slices.flatMap((slice) => roundOf(slice.members, { rates: 2 * slices.length, scores: 2 }, options)),
  ];
}

/** Whether the suite's pass rate rose beyond chance, which says more than confirming each fix would. */
export function roseOverall(members: Member[], standard: Standard): boolean {
  const strata = members.map(({ passes }) => stratumOf(plannedValues(passes)));
  const pValue = exactTest(strata.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline })));
  return adjust([pValue], [], standard)[0] < standard.alpha;
}

/** `rivals` divide the p-value that it takes to get another round. */
function roundOf(members: Member[], rivals: Record<"rates" | "scores", number>, options: RoundOptions): Want[] {
  const { standard, minScoreDrop, regressed } = options;
  const all = members.map(({ passes }) => passes);
  const rounds = roundsOf(all, standard);
  // Going on proves nothing, so this choice may use every sample, those outside whole rounds too.
  const rest = members.filter(({ pair }) => !regressed.has(pair));
  const rateTest = exactTest(rest.map(({ passes }) => stratumOf(allValues(passes))));
  const shifts = [...scoresAcross(rest.map(({ scores }) => scores)).values()]
    .flatMap((cases) => scoreShift(cases.map(allValues)) ?? []);
  const fallen = shifts.filter(({ delta }) => delta < -minScoreDrop);
  const mayFall = isPromising(rateTest, rounds, rivals.rates) ||
    fallen.some(({ p_value }) => isPromising(p_value, rounds, rivals.scores));
  return mayFall ? nextRound(all, rounds, standard) : [];
}
