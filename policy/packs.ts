// The built-in packs are ordinary policies. They are text in modules because the CLI reads no file of its own.
import { DEFAULT_ALPHA } from "../change/statistics.ts";
import { COVERAGE_RULES } from "./packs/coverage.ts";
import { EXAM_RULES } from "./packs/exam.ts";
import { REGRESSION_RULES, STATISTICAL_RULES } from "./packs/regressions.ts";
import { callDeltas, COMPARABLE_CALLS, TOOL_RULES, toolDrift } from "./packs/tools.ts";

export const DEFAULT_PACK = "builtin:default";

/** Reports list findings in this order. */
const DEFAULT_RULES = [REGRESSION_RULES, TOOL_RULES, EXAM_RULES, COVERAGE_RULES];
const DEFAULT_PARAMS = `params: { max_regressions: 0, max_errors: 0, alpha: ${DEFAULT_ALPHA}, min_score_drop: 0.05 }`;

/** In the order in which they are laid over each other, whatever the order in `extends`. */
export const PACKS: Map<string, string> = new Map([
  [DEFAULT_PACK, pack(`extends: []\n${DEFAULT_PARAMS}`, DEFAULT_RULES)],
  ["builtin:statistical", pack(`extends: [${DEFAULT_PACK}]`, [STATISTICAL_RULES])],
  ["builtin:tool-drift", pack("extends: []", [toolDrift("block"), COMPARABLE_CALLS])],
  ["builtin:call-deltas", pack("extends: []", [callDeltas("block"), COMPARABLE_CALLS])],
]);

/** The rules that a policy has without asking. They select every case, whether or not anything checks it. */
export const STANDARD_RULE_IDS: Set<string> = new Set(
  [...DEFAULT_RULES, STATISTICAL_RULES].flatMap((rules) => rules.match(/(?<=- id: )\S+/g) ?? []),
);

function pack(head: string, rules: string[]): string {
  return `version: 1\n${head}\nrules:${rules.join("")}\n`;
}
