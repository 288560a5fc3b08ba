import { count } from "../base/model/text.ts";
import type { Change } from "../change/types.ts";
import { unexcusedErrors } from "../change/unexcused_errors.ts";
import type { Doubt, RuleResult } from "./types.ts";

/** All that keeps a change from passing, though no finding blocks it. */
export function doubtsOf(change: Change, results: RuleResult[], maxErrors: number): Doubt[] {
  const doubts: Doubt[] = [];
  const add = (kind: Doubt["kind"], message: string) => doubts.push({ kind, message });
  for (const { id, level, error } of results) {
    if (error && level === "block") add("rule_error", `Rule "${id}" could not be evaluated: ${error.message}.`);
  }
  for (const side of ["baseline", "candidate"] as const) {
    if (!change[side].finished) add("unfinished", `The ${side} run is unfinished.`);
  }
  const errors = unexcusedErrors(change);
  if (errors > maxErrors) {
    add("errors", `${count(errors, "sample")} ended in an error, and max_errors is ${maxErrors}.`);
  }
  if (!change.cases.some(({ baseline, candidate }) => baseline?.total && candidate?.total)) {
    add("nothing_compared", "The runs share no graded case, so nothing was compared.");
  }
  return doubts;
}
