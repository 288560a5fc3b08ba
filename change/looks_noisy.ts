import { DEFAULT_ALPHA } from "./statistics.ts";
import type { Change, Group } from "./types.ts";

/** Every regression is a bare flip, and the suite shows signs of chance. Sampling further would tell noise from harm. */
export function looksNoisy(change: Change, alpha: number = DEFAULT_ALPHA): boolean {
  const { cases, summary, slices } = change;
  const regressed = cases.filter(({ status }) => status === "regressed");
  const onlyFlips = regressed.length > 0 && regressed.every((one) => one.evidence === "flip" && !one.redefined);
  const flippedBack = cases.filter(({ status, redefined }) => status === "fixed" && !redefined);
  const showsChance = summary.flaky > 0 || flippedBack.length >= 2;
  const someGroupFell = [summary, ...slices].some((group) => group.p_adjusted < alpha);
  const suiteBroke = summary.regressed >= 3 && summary.candidate.passed === 0;
  return !change.candidate.sampling && onlyFlips && showsChance && !someGroupFell && !suiteBroke &&
    !slices.some((slice) => broke(slice, change));
}

/** The slice lost every pass that it had, in several cases or in all that regressed. */
function broke({ regressed, baseline, candidate }: Group, change: Change): boolean {
  const lostAll = candidate.passed === 0 || baseline.passed === regressed * change.baseline.repeats;
  return lostAll && (regressed >= 2 || regressed === change.summary.regressed);
}
