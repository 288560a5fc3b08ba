import { type Stratum, Z_95 } from "./statistics.ts";

/** Bonett and Price's made-up cases, one broken and one fixed. They keep a few samples from looking certain. */
const ONE_EACH_WAY: Stratum[] = [
  { baseline: { passed: 1, total: 1 }, candidate: { passed: 0, total: 1 } },
  { baseline: { passed: 0, total: 1 }, candidate: { passed: 1, total: 1 } },
];

/**
 * The 95% interval of a change in pass rate, as `[low, high]`, where each case is compared with itself. It is Mantel and
 * Haenszel's difference with Sato's variance.
 */
export function pairedInterval(strata: Stratum[]): [number, number] {
  let [weights, differences, slope, spread] = [0, 0, 0, 0];
  for (const { baseline, candidate } of strata.concat(ONE_EACH_WAY)) {
    if (baseline.total === 0 || candidate.total === 0) continue;
    const { passed: a, total: n } = candidate;
    const { passed: b, total: m } = baseline;
    weights += n * m / (n + m);
    differences += (a * m - b * n) / (n + m);
    slope += (n * n * b - m * m * a + n * m * (m - n) / 2) / (n + m) ** 2;
    spread += (a * (m - b) + b * (n - a)) / (2 * (n + m));
  }
  const middle = differences / weights;
  const reach = Z_95 * Math.sqrt(middle * slope + spread) / weights;
  return [Math.max(-1, middle - reach), Math.min(1, middle + reach)];
}
