// The permutation test of a mean, with samples exchanged only within their own case, in its normal approximation.
import type { Values } from "./group_evidence.ts";
import { Z_95 } from "./statistics.ts";
import type { ScoreChange } from "./types.ts";

/** One case's part in the test. */
interface Part {
  baseline: number;
  delta: number;
  /** Cases with more samples on both sides count for more. */
  weight: number;
  /** The sum of squares about each side's own mean. */
  scatter: number;
  samples: number;
}

/** Smaller differences are rounding error. */
const DIGITS = 1e12;

/** How a score moved over some cases. It is absent if no case has a score on both sides. */
export function scoreShift(cases: Values<number>[]): Omit<ScoreChange, "p_adjusted"> | undefined {
  const parts = cases.filter(({ baseline, candidate }) => baseline.length > 0 && candidate.length > 0).map(partOf);
  if (parts.length === 0) return undefined;
  const total = (term: (part: Part) => number) => sum(parts.map(term));
  const weights = total((part) => part.weight);
  const baseline = total((part) => part.weight * part.baseline) / weights;
  const delta = total((part) => part.weight * part.delta) / weights;

  // If the true shift is `delta + x`, the weighted sum of differences has the variance `constant + linear·x + square·x²`.
  const pull = (part: Part) => part.weight ** 2 / (part.samples - 1);
  const square = total(pull);
  const linear = total((part) => 2 * pull(part) * (delta - part.delta));
  const constant = total((part) => pull(part) * (part.scatter / part.weight + (delta - part.delta) ** 2));
  const varianceIfAlike = constant - linear * delta + square * delta ** 2;
  const p_value = round(varianceIfAlike) > 0 ? normalBelow(weights * delta / Math.sqrt(varianceIfAlike)) : 1;

  // The interval holds each shift that the test does not reject. On very few samples it rejects none.
  const lead = (weights / Z_95) ** 2 - square;
  const root = Math.sqrt(linear ** 2 + 4 * lead * constant);
  const widest = Math.max(1, Math.abs(delta));
  const [low, high] = lead > 0 ? [-root, root].map((end) => delta + (linear + end) / (2 * lead)) : [-widest, widest];
  return {
    baseline: round(baseline),
    candidate: round(baseline + delta),
    delta: round(delta),
    delta_low: round(Math.max(-widest, low)),
    delta_high: round(Math.min(widest, high)),
    p_value,
  };
}

function partOf({ baseline, candidate }: Values<number>): Part {
  const [before, after] = [sum(baseline) / baseline.length, sum(candidate) / candidate.length];
  const squares = (values: number[], mean: number) => sum(values.map((value) => (value - mean) ** 2));
  const samples = baseline.length + candidate.length;
  return {
    baseline: before,
    delta: after - before,
    weight: baseline.length * candidate.length / samples,
    scatter: squares(baseline, before) + squares(candidate, after),
    samples,
  };
}

/** The chance that a standard normal value is below `z`. */
export function normalBelow(z: number): number {
  if (z > 0) return 1 - normalBelow(-z);
  const density = Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
  if (z < -3) {
    // Laplace's continued fraction keeps its digits far out in the tail.
    let fraction = -z;
    for (let k = 60; k > 0; k--) fraction = -z + k / fraction;
    return density / fraction;
  }
  let series = 0;
  for (let k = 0, term = z; k < 60; k++, term *= z * z / (2 * k + 1)) series += term;
  return 0.5 + density * series;
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function round(value: number): number {
  return Math.round(value * DIGITS) / DIGITS + 0;
}
