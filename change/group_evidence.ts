// A group is tested after each full round, in which every one of its cases takes its planned samples again. Only whole
// rounds count: a case that was sampled more often than the rest was chosen for how it looked.
import {
  countOf,
  type Marks,
  type Question,
  roomOf,
  type Series,
  type Side,
  type Standard,
  type Want,
} from "./evidence.ts";
import { exactTest, holm, type Stratum } from "./statistics.ts";

/** The p-value under which a group gets another round, after its first, second and third. */
const PROMISING = [0.25, 0.2, 0.1];

export const MOST_ROUNDS = PROMISING.length + 1;

/** The parts of `alpha` that go to the whole suite, and to all of its slices together. */
const SHARES = { suite: 1 / 2, slices: 1 / 4 };

/** The values of one case that count, on each side. */
export type Values<T> = Record<Side, T[]>;

/** How many whole rounds these cases have had. */
export function roundsOf(cases: Marks<unknown>[], standard: Standard): number {
  const compared = cases.filter(isCompared);
  if (!standard.sampling || compared.length === 0) return 1;
  let rounds = MOST_ROUNDS;
  for (const side of liveSides(standard)) {
    for (const { [side]: { values, planned } } of compared) {
      rounds = Math.min(rounds, Math.floor(values.length / planned));
    }
  }
  return Math.max(1, rounds);
}

/** A case's values in its first `rounds`. A stored baseline has only its planned ones. */
export function inRounds<T>(marks: Marks<T>, rounds: number, { sampling }: Pick<Standard, "sampling">): Values<T> {
  const first = (side: Side, times: number) =>
    marks[side].values.slice(0, times * marks[side].planned).filter((value) => value !== undefined);
  return {
    baseline: first("baseline", sampling?.live_baseline ? rounds : 1),
    candidate: first("candidate", rounds),
  };
}

export function plannedValues<T>(marks: Marks<T>): Values<T> {
  return inRounds(marks, 1, {});
}

/** All of a case's values, in whole rounds or not. */
export function allValues<T>({ baseline, candidate }: Marks<T>): Values<T> {
  const known = (values: (T | undefined)[]) => values.filter((value) => value !== undefined);
  return { baseline: known(baseline.values), candidate: known(candidate.values) };
}

export function stratumOf({ baseline, candidate }: Values<boolean>): Stratum {
  return { baseline: countOf(baseline), candidate: countOf(candidate) };
}

/**
 * Adjusts the p-values of the whole suite and those of its slices for being tested together. With further sampling they
 * are also tested after each round and in each shard.
 */
export function adjust(suite: number[], slices: number[], { sampling }: Standard): number[] {
  if (!sampling) return holm([...suite, ...slices]);
  const looks = MOST_ROUNDS * sampling.shards;
  return [...holm(suite, looks / SHARES.suite), ...holm(slices, looks / SHARES.slices)];
}

/** Whether a fall that is unproven is still possible enough for another round. `rivals` groups compete for one. */
export function isPromising(pValue: number, rounds: number, rivals: number): boolean {
  return rounds < MOST_ROUNDS && pValue < PROMISING[rounds - 1] / rivals;
}

/** The samples that make up the round after `rounds`. There are none if a case has no room for it. */
export function nextRound(cases: Marks<unknown>[], rounds: number, standard: Standard): Want[] {
  const wants: Want[] = [];
  for (const side of liveSides(standard)) {
    for (const marks of cases.filter(isCompared)) {
      const samples = (rounds + 1) * marks[side].planned;
      const missing = samples - marks[side].values.length;
      if (missing > roomOf(marks, side, standard)) return [];
      if (missing > 0) wants.push({ case_id: marks.case_id, side, samples });
    }
  }
  return wants;
}

/** Over all these cases, is the share of bad samples higher in the candidate, beyond chance? */
export function weighIncrease(cases: Marks[], standard: Standard): Question {
  const rounds = roundsOf(cases, standard);
  const pValue = exactTest(cases.map((marks) => stratumOf(inRounds(marks, rounds, standard))));
  const holds = adjust([pValue], [], standard)[0] < standard.alpha;
  const goesOn = !holds && isPromising(exactTest(cases.map(allValues).map(stratumOf)), rounds, 1);
  return { about: "group", holds, wants: goesOn ? nextRound(cases, rounds, standard) : [] };
}

/** A case that only errored on one side would only error again, so rounds leave it out. */
function isCompared({ baseline, candidate }: Marks<unknown>): boolean {
  const hasValue = ({ values, planned }: Series<unknown>) =>
    values.some((value, i) => i < planned && value !== undefined);
  return hasValue(baseline) && hasValue(candidate);
}

function liveSides({ sampling }: Standard): Side[] {
  if (!sampling) return [];
  return sampling.live_baseline ? ["baseline", "candidate"] : ["candidate"];
}
