import type { CasePair } from "./case_results.ts";
import type { Marks, Standard, Want } from "./evidence.ts";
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
  // Slices are many, and a round of one costs nearly as much as its share of the suite's, so they need a stronger sign.
  const sliceRivals = 2 * slices.length;
  return [
    ...roundOf(suite.members, 1, options),
    ...slices.flatMap((slice) => roundOf(slice.members, sliceRivals, options)),
  ];
}

/** Whether the suite's pass rate rose beyond chance, which says more than confirming each fix would. */
export function roseOverall(members: Member[], standard: Standard): boolean {
  const strata = members.map(({ passes }) => stratumOf(plannedValues(passes)));
  const pValue = exactTest(strata.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline })));
  return adjust([pValue], [], standard)[0] < standard.alpha;
}

function roundOf(members: Member[], rivals: number, { standard, minScoreDrop, regressed }: RoundOptions): Want[] {
  const all = members.map(({ passes }) => passes);
  const rounds = roundsOf(all, standard);
  // Going on proves nothing, so this choice may use every sample, those outside whole rounds too.
  const rest = members.filter(({ pair }) => !regressed.has(pair));
  const rateMayFall = isPromising(exactTest(rest.map(({ passes }) => stratumOf(allValues(passes)))), rounds, rivals);

  const scores = scoresAcross(rest.map(({ scores }) => scores));
  const mayFall = (cases: Marks<number>[]) => {
    const shift = scoreShift(cases.map(allValues));
    return shift && shift.delta < -minScoreDrop && isPromising(shift.p_value, rounds, rivals * scores.size);
  };
  return rateMayFall || scores.values().some(mayFall) ? nextRound(all, rounds, standard) : [];
}
