import { count } from "../../base/model/text.ts";
import type { ConfigNode } from "./config_node.ts";

/** The most cases that list variables and scenarios may multiply into. */
const MAX_MATRIX_CASES = 500_000;

/** The most prompts × providers. */
const MAX_MATRIX_TARGETS = 1000;

/** The most targets × cases. */
const MAX_MATRIX_CELLS = 5_000_000;

/** Refuses a matrix by its size, before it is built. */
export function refuseOverLimit(cases: number, targets: number, node: ConfigNode): void {
  const sizes = [[targets, MAX_MATRIX_TARGETS, "target"], [cases, MAX_MATRIX_CASES, "case"], [
    cases * targets,
    MAX_MATRIX_CELLS,
    "cell",
  ]] as const;
  for (const [size, limit, noun] of sizes) {
    if (size <= limit) continue;
    const help = 'split the config, or set "options.disableVarExpansion" where a list is meant as one value';
    node.fail(`the matrix has at least ${count(size, noun)}, over the limit of ${count(limit, noun)}`, help);
  }
}
