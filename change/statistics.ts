/** Passes out of graded samples. */
export interface Score {
  /** The samples that passed. */
  passed: number;
  /** The samples that were graded. */
  total: number;
}

/** The two runs' scores on one case. */
export interface Stratum {
  /** The score before the change. */
  baseline: Score;
  /** The score after it. */
  candidate: Score;
}

/** The chances of the whole numbers from `first` up. */
interface Distribution {
  first: number;
  chances: Float64Array;
}

/** The p-value under which a difference is beyond chance, unless the policy sets `alpha`. */
export const DEFAULT_ALPHA = 0.05;

export const Z_95 = 1.959963984540054;

/** Tails this thin are cut off, so a sum of n cases needs room for about √n values. */
const NEGLIGIBLE = 1e-30;

/**
 * The chance that the candidate passes this few samples or fewer, if within each case the two runs are alike. On one
 * case this is Fisher's exact test, and on single samples the sign test.
 */
export function exactTest(strata: Iterable<Stratum>): number {
  const alike = new Map<string, { one: Distribution; times: number }>();
  let observed = 0;
  for (const { baseline, candidate } of strata) {
    const passes = baseline.passed + candidate.passed;
    const samples = baseline.total + candidate.total;
    if (passes === 0 || passes === samples || baseline.total === 0 || candidate.total === 0) continue;
    observed += candidate.passed;
    const key = `${samples} ${passes} ${candidate.total}`;
    alike.getOrInsertComputed(key, () => ({ one: hypergeometric(samples, passes, candidate.total), times: 0 })).times++;
  }
  let sum: Distribution = { first: 0, chances: Float64Array.of(1) };
  for (const { one, times } of alike.values()) sum = convolve(sum, repeated(one, times));
  const tail = sum.chances.subarray(0, Math.max(0, observed - sum.first + 1));
  return tidy(tail.reduce((total, chance) => total + chance, 0), 12);
}

/** The chance of a split this uneven or more, either way, if wins and losses are equally likely. */
export function signTest(wins: number, losses: number): number {
  const [won, lost] = [{ passed: 1, total: 1 }, { passed: 0, total: 1 }];
  const strata = Array.from(
    { length: wins + losses },
    (_, i) => i < Math.min(wins, losses) ? { baseline: lost, candidate: won } : { baseline: won, candidate: lost },
  );
  return Math.min(1, 2 * exactTest(strata));
}

/** Holm's adjustment of p-values that are tested together, in the order given. Each is also multiplied by `price`. */
export function holm(pValues: number[], price: number = 1): number[] {
  const adjusted = pValues.map(() => 1);
  const ascending = pValues.map((_, i) => i).filter((i) => pValues[i] < 1).sort((a, b) => pValues[a] - pValues[b]);
  let highest = 0;
  for (const [rank, i] of ascending.entries()) {
    highest = Math.max(highest, price * pValues[i] * (pValues.length - rank));
    if (highest >= 1) break;
    adjusted[i] = tidy(highest, 10);
  }
  return adjusted;
}

/** Rounding error must not put a p-value of exactly 0.05 under a threshold of 0.05. */
function tidy(p: number, digits: number): number {
  return Math.min(1, Number(p.toPrecision(digits)));
}

/** How many of `passes` fall among `draws` of `samples`. It is built outwards from the mode, so nothing overflows. */
function hypergeometric(samples: number, passes: number, draws: number): Distribution {
  const first = Math.max(0, draws + passes - samples);
  const weights = new Float64Array(Math.min(passes, draws) - first + 1);
  const rise = (x: number) => (passes - x) * (draws - x) / ((x + 1) * (samples - passes - draws + x + 1));
  const mode = Math.floor((draws + 1) * (passes + 1) / (samples + 2)) - first;
  weights[mode] = 1;
  for (let i = mode + 1; i < weights.length; i++) weights[i] = weights[i - 1] * rise(first + i - 1);
  for (let i = mode - 1; i >= 0; i--) weights[i] = weights[i + 1] / rise(first + i);
  const total = weights.reduce((sum, weight) => sum + weight);
  return { first, chances: weights.map((weight) => weight / total) };
}

function repeated(one: Distribution, times: number): Distribution {
  if (times === 1) return one;
  const half = repeated(one, times >> 1);
  const even = convolve(half, half);
  return times % 2 ? convolve(even, one) : even;
}

function convolve({ first, chances: a }: Distribution, { first: offset, chances: b }: Distribution): Distribution {
  const sum = new Float64Array(a.length + b.length - 1);
  for (let i = 0; i < a.length; i++) for (let j = 0; j < b.length; j++) sum[i + j] += a[i] * b[j];
  const matters = (chance: number) => chance > NEGLIGIBLE;
  const start = sum.findIndex(matters);
  return { first: first + offset + start, chances: sum.subarray(start, sum.findLastIndex(matters) + 1) };
}
