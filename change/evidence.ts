// One test serves all that is counted per sample: Fisher's exact test, repeated as the samples come in, at a level
// that pays for the repetition. docs/statistics.md gives the method and its figures.
import { exactTest, type Score, type Stratum } from "./statistics.ts";
import type { Change, RunSummary } from "./types.ts";

export type Side = "baseline" | "candidate";

/** One side's samples of a case, in order. The first `planned` were planned. One that errored has no value. */
export interface Series<T> {
  planned: number;
  values: (T | undefined)[];
}

/** What each sample of one case showed. Where that is true or false, true is the good result. */
export interface Marks<T = boolean> extends Record<Side, Series<T>> {
  case_id: string;
}

/** How much evidence it takes to believe a difference, and how much more can be had. */
export interface Standard {
  alpha: number;
  /** How many cases are tested together or, in a population, how many questions of its one case. */
  cases: number;
  /** The runs are two populations, so only their groups can fall. */
  population?: boolean;
  /** Absent where nothing can be sampled again. */
  sampling?: RunSummary["sampling"];
}

/** How many samples of a case one side should have in all. */
export interface Want {
  case_id: string;
  side: Side;
  samples: number;
}

/** Whether a difference is real. */
export interface Question {
  about: "case" | "group";
  /** The answer as the evidence stands. */
  holds: boolean;
  /** The samples that could change that answer. With none, it is settled. */
  wants: Want[];
}

/** The further samples that a case may get on each side, unless `confirm` says otherwise. */
export const DEFAULT_CONFIRM = 30;

/** A test that is repeated as samples come in takes a p-value this many times smaller. */
export const REPEATED_TEST_PRICE = 4;

/** Sampling goes on while the two rates are at least this far apart. */
const WIDE_GAP = 0.5;

/** A breach that is more frequent, however slightly, is followed for this many samples. */
const BREACH_PATIENCE = 10;

/** At the last sample, a wide gap below a clean record holds at `alpha` divided by this. */
const LAST_SAMPLE_STRICTNESS = 10;

const SIDES: Side[] = ["baseline", "candidate"];

/** The standard by which a change document was made. */
export function standardOf({ candidate: { sampling, population }, cases }: Change, alpha: number): Standard {
  return { alpha, cases: sampling?.cases ?? cases.length, sampling, population };
}

/** Is the candidate worse in this case? */
export function weighFall(marks: Marks, standard: Standard): Question {
  return weighGap(marks, "baseline", standard, fallRules);
}

/** Is the candidate better in this case? */
export function weighRise(marks: Marks, standard: Standard): Question {
  return weighGap(marks, "candidate", standard, fallRules);
}

/**
 * Does the candidate do what it must not, where the baseline never does, or more often beyond chance? A first breach is
 * never put down to noise: only the baseline can excuse it, by doing the same.
 */
export function weighBreach(marks: Marks, standard: Standard): Question {
  const isFirst = marks.candidate.values.includes(false) && !marks.baseline.values.includes(false);
  if (isFirst) return { about: "case", holds: true, wants: nextSamples(marks, ["baseline"], standard) };
  return weighGap(marks, "baseline", standard, breachRules);
}

/** Does a case that only the candidate has never pass? */
export function weighNewCase(case_id: string, candidate: Series<boolean>, standard: Standard): Question {
  const holds = candidate.values.includes(false) && !candidate.values.includes(true);
  const marks = { case_id, baseline: { planned: 0, values: [] }, candidate };
  return { about: "case", holds, wants: holds ? nextSamples(marks, ["candidate"], standard) : [] };
}

export function countOf(values: (boolean | undefined)[]): Score {
  const count = { passed: 0, total: 0 };
  for (const value of values) {
    if (value !== undefined) count.total++;
    if (value) count.passed++;
  }
  return count;
}

/** How many more samples of a case a side may take. */
export function roomOf(marks: Marks<unknown>, side: Side, { sampling }: Standard): number {
  if (!sampling || (side === "baseline" && !sampling.live_baseline)) return 0;
  return Math.max(0, marks[side].planned + sampling.confirm - marks[side].values.length);
}

/** The counts of the side that seems better and of the other, with what the test makes of them. */
interface Gap {
  better: Score;
  worse: Score;
  width: number;
  p: number;
}

/** What differs between the kinds of question. */
interface Rules {
  /** It holds on this much while sampling is unfinished, or where there is none. */
  presumed(gap: Gap): boolean;
  /** It holds on this much once the last sample is in. */
  holdsAtLast(gap: Gap, alpha: number): boolean;
  /** It does not yet look like noise. */
  isWorthFollowing(gap: Gap, alpha: number): boolean;
}

const fallRules: Rules = {
  presumed: ({ better, worse }) => better.passed === better.total && worse.passed === 0,
  holdsAtLast: ({ better, width, p }, alpha) =>
    better.passed === better.total && width >= WIDE_GAP && p < alpha / LAST_SAMPLE_STRICTNESS,
  isWorthFollowing: ({ width, p }, alpha) => width >= WIDE_GAP || p < alpha,
};

const breachRules: Rules = {
  presumed: () => false,
  holdsAtLast: ({ width, p }, alpha) => width >= WIDE_GAP && p < alpha,
  isWorthFollowing: (gap, alpha) => gap.worse.total < BREACH_PATIENCE || fallRules.isWorthFollowing(gap, alpha),
};

function weighGap(marks: Marks, betterSide: Side, standard: Standard, rules: Rules): Question {
  const settled = (holds: boolean): Question => ({ about: "case", holds, wants: [] });
  const worseSide = betterSide === "baseline" ? "candidate" : "baseline";
  const gap = gapBetween(countOf(marks[betterSide].values), countOf(marks[worseSide].values));
  if (!(gap.width > 0)) return settled(false);

  const { alpha, cases, sampling } = standard;
  const level = alpha / cases / (sampling || wasSampledFurther(marks) ? REPEATED_TEST_PRICE : 1);
  if (gap.p < level) return settled(true);

  const holdsInTheEnd = (last: Gap) => last.p < level || rules.presumed(last) || rules.holdsAtLast(last, alpha);
  const wants = nextSamples(marks, SIDES, standard);
  if (wants.length === 0) return settled(wasSampledFurther(marks) ? holdsInTheEnd(gap) : rules.presumed(gap));

  // Samples are wasted on a gap that would not hold even if every one of them widened it.
  const [good, bad] = [roomOf(marks, betterSide, standard), roomOf(marks, worseSide, standard)];
  const widest = gapBetween(
    { passed: gap.better.passed + good, total: gap.better.total + good },
    { passed: gap.worse.passed, total: gap.worse.total + bad },
  );
  if (!rules.isWorthFollowing(gap, alpha) || !holdsInTheEnd(widest)) return settled(false);
  return { about: "case", holds: rules.presumed(gap), wants };
}

/** Its `width` is not a number where a side has no graded sample. */
function gapBetween(better: Score, worse: Score): Gap {
  const width = (better.passed * worse.total - worse.passed * better.total) / (better.total * worse.total);
  return { better, worse, width, p: width > 0 ? fisher({ baseline: better, candidate: worse }) : 1 };
}

const knownTests = new Map<string, number>();

/** Fisher's exact test. Most cases of a suite have the same few counts. */
export function fisher(counts: Stratum): number {
  const { baseline, candidate } = counts;
  const key = `${baseline.passed}/${baseline.total} ${candidate.passed}/${candidate.total}`;
  return knownTests.getOrInsertComputed(key, () => exactTest([counts]));
}

export function wasSampledFurther(marks: Marks<unknown>): boolean {
  return SIDES.some((side) => marks[side].values.slice(marks[side].planned).some((value) => value !== undefined));
}

/** Half as many again as the side with fewer has. Growing steps keep the rounds of waiting few. */
function nextSamples(marks: Marks, sides: Side[], standard: Standard): Want[] {
  const open = sides.filter((side) => roomOf(marks, side, standard) > 0);
  const fewest = Math.min(...open.map((side) => marks[side].values.length));
  const next = fewest + Math.max(1, Math.floor(fewest / 2));
  return open.filter((side) => marks[side].values.length < next).map((side) => {
    const most = marks[side].values.length + roomOf(marks, side, standard);
    return { case_id: marks.case_id, side, samples: Math.min(next, most) };
  });
}
