import { count } from "../base/model/text.ts";
import type { CaseChange, CaseSide, Change } from "../change/types.ts";
import { unexcusedErrors } from "../change/unexcused_errors.ts";
import { STANDARD_RULE_IDS } from "./packs.ts";
import type { Doubt, Finding, RuleResult } from "./types.ts";

/** All that keeps a change from passing, though no finding blocks it. */
export function doubtsOf(change: Change, results: RuleResult[], findings: Finding[], maxErrors: number): Doubt[] {
  const doubts: Doubt[] = [];
  const add = (kind: Doubt["kind"], message: string) => doubts.push({ kind, message });
  for (const { id, level, error } of results) {
    if (error && level !== "warn") add("rule_error", `Rule "${id}" could not be evaluated: ${error.message}.`);
  }
  const open = findings.filter(({ level, waived }) => level === "inconclusive" && !waived);
  for (const [rule, own] of Map.groupBy(open, (finding) => finding.rule)) {
    add("finding", `Rule "${rule}" has ${count(own.length, "inconclusive finding")}.`);
  }
  for (const side of ["baseline", "candidate"] as const) {
    if (!change[side].finished) add("unfinished", `The ${side} run is unfinished.`);
  }
  const errors = unexcusedErrors(change);
  if (errors > maxErrors) {
    add("errors", `${count(errors, "sample")} ended in an error, and max_errors is ${maxErrors}.`);
  }
  const compared = change.cases.filter(({ baseline, candidate }) => baseline?.total && candidate?.total);
  // Where the baseline gave no answer at all, `exam-applies` speaks for it, and the candidate is judged alone.
  const isSpokenFor = findings.some(({ rule }) => rule === "exam-applies");
  if (compared.length === 0 && isSpokenFor && change.cases.some(isJudgedAlone)) return doubts;
  if (change.baseline.absent) {
    if (change.cases.some(({ candidate }) => candidate && passesAnAssertion(candidate))) return doubts;
    if (!results.some(isUsersCheck)) {
      add("nothing_checked", "Nothing was checked: no case has an assertion that passes.");
    }
  } else if (compared.length === 0) add("nothing_compared", "The runs share no graded case, so nothing was compared.");
  else if (!compared.some(couldRegress) && !results.some(isUsersCheck)) {
    const cause = "no compared case has an assertion that passes in either run, and no rule of yours selected anything";
    add("nothing_checked", `Nothing was checked: ${cause}.`);
  }
  return doubts;
}

function isJudgedAlone({ not_applied, candidate }: CaseChange): boolean {
  return not_applied !== undefined && candidate !== undefined && passesAnAssertion(candidate);
}

function couldRegress({ checked, baseline, candidate }: CaseChange): boolean {
  return checked ?? (passesAnAssertion(baseline!) || passesAnAssertion(candidate!));
}

/** For an older document, which has only the labels of those that failed. */
function passesAnAssertion({ assertions = 1, passed, failed }: CaseSide): boolean {
  return passed > 0 ? assertions > 0 : failed.length > 0 && failed.length < assertions;
}

/** A rule is told by its id and not by its file, so that a saved copy of the default pack is still the default. */
function isUsersCheck({ id, status }: RuleResult): boolean {
  return status !== "skipped" && !STANDARD_RULE_IDS.has(id);
}
