import { holm, signTest } from "./statistics.ts";

/** The role that a run had in the comparison. */
export type SideName = "baseline" | "candidate";

/** Which side was shown as A and which as B in each case of a blind review. */
export interface BlindKey {
  format: 1;
  /** Also in the preferences that the page saves. */
  review: string;
  runs: Record<SideName, { run_id: string; target: string }>;
  cases: { id: string; a: SideName; b: SideName }[];
  /** The ids of each slice's cases. A key of version 0.1 has none. */
  slices?: { id: string; cases: string[] }[];
}

/** One person's choice in one case, unblinded. */
export interface Vote {
  id: string;
  side: SideName | "tie";
}

/** The cases that each side won. */
export interface Wins {
  candidate_wins: number;
  baseline_wins: number;
  ties: number;
  /** Of the two-sided sign test. Those of slices are adjusted for how many there are. */
  p_value: number;
  /** The side that won more often, where that is beyond chance. */
  preferred?: SideName;
}

/** What the choices in a blind review come to. */
export interface Preferences {
  runs: BlindKey["runs"];
  /** The choices that were made, by everyone. */
  votes: number;
  /** The cases that were shown, and in which nobody chose. */
  unanswered: number;
  /** The cases in which someone chose each side. */
  disputed: number;
  summary: Wins;
  /** Where the candidate did worst comes first. */
  slices: ({ id: string } & Wins)[];
  /** The votes in each case that has any. */
  cases: ({ id: string; winner: Vote["side"] } & Record<Vote["side"], number>)[];
}

/**
 * Each case goes to the side with more votes, and counts once. Votes on one case are not independent, so counting each
 * would let more people make the same few answers look like more evidence. The keys are of the same two runs.
 */
export function countPreferences(keys: BlindKey[], votes: Vote[], alpha: number): Preferences {
  const cases = Array.from(Map.groupBy(votes, ({ id }) => id), ([id, own]): Preferences["cases"][number] => {
    const [candidate, baseline, tie] = amountsOf(own.map(({ side }) => side));
    const winner = candidate > baseline ? "candidate" : baseline > candidate ? "baseline" : "tie";
    return { id, winner, candidate, baseline, tie };
  });
  const winnerOf = new Map(cases.map(({ id, winner }) => [id, winner]));
  const slices = Array.from(Map.groupBy(keys.flatMap(({ slices = [] }) => slices), ({ id }) => id), ([id, parts]) => {
    const winners = [...new Set(parts.flatMap(({ cases }) => cases))].flatMap((id) => winnerOf.get(id) ?? []);
    return { id, ...winsOf(winners) };
  }).filter(({ candidate_wins, baseline_wins, ties }) => candidate_wins + baseline_wins + ties > 0);
  const adjusted = holm(slices.map(({ p_value }) => p_value));
  const lead = ({ candidate_wins, baseline_wins }: Wins) => candidate_wins - baseline_wins;
  const decided = <T extends Wins>(wins: T): T =>
    wins.p_value < alpha ? { ...wins, preferred: lead(wins) > 0 ? "candidate" : "baseline" } : wins;
  return {
    runs: keys[0].runs,
    votes: votes.length,
    unanswered: new Set(keys.flatMap(({ cases }) => cases.map(({ id }) => id))).size - cases.length,
    disputed: cases.filter(({ candidate, baseline }) => candidate > 0 && baseline > 0).length,
    summary: decided(winsOf([...winnerOf.values()])),
    slices: slices.map((slice, i) => decided({ ...slice, p_value: adjusted[i] })).sort((a, b) => lead(a) - lead(b)),
    cases,
  };
}

function winsOf(winners: Vote["side"][]): Wins {
  const [candidate_wins, baseline_wins, ties] = amountsOf(winners);
  return { candidate_wins, baseline_wins, ties, p_value: signTest(candidate_wins, baseline_wins) };
}

function amountsOf(sides: Vote["side"][]): number[] {
  return ["candidate", "baseline", "tie"].map((wanted) => sides.filter((side) => side === wanted).length);
}
