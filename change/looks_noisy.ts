import type { Change, Group } from "./types.ts";

/**
 * Every regression is a bare flip, and the suite shows signs of chance: some cases are flaky or flipped the other way,
 * no group fell further than chance explains, and none lost every pass that it had. Sampling again would tell noise
 * from harm.
 */
export function looksNoisy({ baseline: { repeats }, cases, summary, slices }: Change): boolean {
  const allBroke = ({ regressed, baseline, candidate }: Group): boolean =>
    (regressed >= 2 || regressed === summary.regressed) &&
    (candidate.passed === 0 || baseline.passed === regressed * repeats);
  const regressed = cases.filter(({ status }) => status === "regressed");
  const flippedBack = cases.filter(({ status, redefined }) => status === "fixed" && !redefined).length;
  return regressed.length > 0 &&
    regressed.every(({ evidence, redefined }) => evidence === "flip" && !redefined) &&
    (summary.flaky > 0 || flippedBack >= 2) &&
    [summary, ...slices].every((group) => group.p_adjusted >= 0.05) &&
    !(summary.regressed >= 3 && summary.candidate.passed === 0) && !slices.some(allBroke);
}
