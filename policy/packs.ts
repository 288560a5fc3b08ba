// The built-in packs are ordinary policies. They are text in modules because the CLI reads no file of its own.
import { DEFAULT_ALPHA } from "../change/statistics.ts";
import * as coverage from "./packs/coverage.ts";
import * as exam from "./packs/exam.ts";
import * as regressions from "./packs/regressions.ts";
import * as tools from "./packs/tools.ts";

export const DEFAULT_PACK = "builtin:default";

/** Reports list findings in this order. */
const DEFAULT_RULES = [
  regressions.NO_REGRESSIONS,
  exam.NEW_CASES_PASS,
  exam.NO_DROPPED_CHECKS,
  regressions.NO_SIGNIFICANT_DROP,
  coverage.SOMETHING_PASSES,
  tools.toolDrift("warn"),
  tools.callDeltas("warn"),
  tools.lostTraces("warn"),
  tools.NO_CALL_DRIFT,
  regressions.NO_FLAKY_CASES,
  exam.NO_REDEFINED_CASES,
  coverage.CASES_HAVE_ASSERTIONS,
  coverage.ONE_CHANGE_AT_A_TIME,
];

const DEFAULT_PARAMS = `params: { max_regressions: 0, max_errors: 0, alpha: ${DEFAULT_ALPHA} }`;

/** In the order in which they are laid over each other, whatever the order in `extends`. */
export const PACKS: Map<string, string> = new Map([
  [DEFAULT_PACK, pack(`extends: []\n${DEFAULT_PARAMS}`, DEFAULT_RULES)],
  ["builtin:statistical", pack(`extends: [${DEFAULT_PACK}]`, [regressions.STATISTICAL_RULES])],
  ["builtin:tool-drift", pack("extends: []", [tools.toolDrift("block"), tools.lostTraces("block")])],
  ["builtin:call-deltas", pack("extends: []", [tools.callDeltas("block"), tools.lostTraces("block")])],
]);

function pack(head: string, rules: string[]): string {
  return `version: 1\n${head}\nrules:${rules.join("")}\n`;
}
