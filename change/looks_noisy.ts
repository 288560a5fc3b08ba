import type { Change } from "./types.ts";

/**
 * Every regression is a bare flip, and the suite shows signs of chance: some cases are flaky or flipped the other way,
 * no group fell further than chance explains, and none lost every pass that it had. Sampling again would tell noise from harm.
 */
export function looksNoisy({ cases, summary, slices }: Change): boolean {
  const regressed = cases.filter(({ status }) => status === "regressed");
  const flippedBack = cases.filter(({ status, redefined }) => status === "fixed" && !redefined).length;
  return regressed.length > 0 &&
    regressed.every(({ evidence, redefined }) => evidence === "flip" && !redefined) &&
    (summary.flaky > 0 || flippedBack >= 2) &&
    [summary, ...slices].every((group) =>
      group.p_adjusted >= 0.05 && !(group.regressed >= 3 && group.candidate.passed === 0)
    );
}
