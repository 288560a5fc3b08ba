import { basename } from "node:path";
import { canonicalJson } from "../base/model/json.ts";
import { SUBJECT_FIELDS } from "../suite/exam/exam.ts";
import { outsideExam } from "../suite/exam/exam_files.ts";
import { ownInputOf } from "../suite/exam/form_digest.ts";
import { runsOwnCode } from "../suite/own_code.ts";
import type { Case, Suite } from "../suite/types.ts";
import type { Checkout } from "./checkout.ts";
import type { Side } from "./two_subjects.ts";

/** A note for a check in which only the exam differs between the sides. Its author may have edited the wrong thing. */
export async function unchangedSubjectNotes(baseline: Side, candidate: Side, checkout: Checkout): Promise<string[]> {
  if (describe(baseline, checkout) !== describe(candidate, checkout)) return [];
  const changed = outsideExam(await checkout.changedFiles(), candidate.suite);
  // Nothing but its description and its variables decides what a prompt target sends.
  const isDescribed = candidate.target.kind === "prompt" && !runsOwnCode(candidate.target);
  const counted = isDescribed ? changed.filter((path) => basename(path) === ".env") : changed;
  if (counted.length > 0 || !await shareAlike(baseline.suite, candidate.suite)) return [];
  return [`The subject did not change: "${candidate.target.label}" is the same as at ${checkout.ref}.`];
}

function describe({ suite, target }: Side, { root, top }: Checkout): string {
  const fields = Object.entries(target).filter(([field]) =>
    field !== "label" && SUBJECT_FIELDS.some((one) => one === field)
  );
  return canonicalJson([Object.fromEntries(fields), suite.env]).replaceAll(root, top);
}

/** Whether the default variables, the prefix and the suffix are the same in both suites. */
async function shareAlike(before: Suite, after: Suite): Promise<boolean> {
  const given = ({ variables, prefix, suffix }: Pick<Case, "variables" | "prefix" | "suffix">): string =>
    canonicalJson([variables, prefix, suffix]);
  for (const testCase of before.cases) {
    const today = await after.withShared(ownInputOf(testCase)).catch(() => undefined);
    if (!today || given(today) !== given(testCase)) return false;
  }
  return true;
}
