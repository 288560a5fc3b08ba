import { fingerprint } from "../base/model/digest.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { RunCase, RunHeader } from "../base/model/run.ts";
import { sameSet } from "./sets.ts";

/** A case as each of two runs, or each of two exams, defines it. */
type Definitions = [before: RunCase, after: RunCase];

export function inputDiffers(...[before, after]: Definitions): boolean {
  return before.digest !== after.digest;
}

export function gradingDiffers(...[before, after]: Definitions): boolean {
  return before.rewrite_digest !== after.rewrite_digest || before.grading_digest !== after.grading_digest ||
    !sameSet(assertionIds(before), assertionIds(after));
}

function assertionIds({ assertions }: RunCase): string[] {
  return assertions.map(({ id }) => id);
}

/** Tells what is the same in the cases of two runs. */
export class FormMatcher {
  /** Two targets may each need their answers read in their own way. One target's may not change unseen. */
  readonly #sameTarget: boolean;

  constructor(readonly baseline: RunHeader, readonly candidate: RunHeader) {
    this.#sameTarget = baseline.target.label === candidate.target.label;
  }

  /** Whether both ask the same and grade alike. A run of format 1 has no forms, and is told by what it does have. */
  isSame(...[before, after]: Definitions): boolean {
    if (before.form && after.form) return before.form.digest === after.form.digest && this.#readAlike(before, after);
    return !gradingDiffers(before, after) && this.#sameSetting(before, after);
  }

  /** Whether they differ only in which assertions they have, so that those which both have can be compared. */
  differsOnlyInAssertions(...[before, after]: Definitions): boolean {
    const hasThresholdOrTransform = (before.grading_digest ?? after.grading_digest) !== undefined;
    const keepsMetadata = Object.entries(before.metadata)
      .every(([key, value]) => canonicalJson(value) === canonicalJson(after.metadata[key]));
    return gradingDiffers(before, after) && !hasThresholdOrTransform && keepsMetadata &&
      this.#sameSetting(before, after);
  }

  #sameSetting(...[before, after]: Definitions): boolean {
    const keeps = (part: "scripts" | "grader") => !before.form?.[part] || before.form[part] === after.form?.[part];
    const keepsGrader = before.form ? keeps("grader") : !asksGrader(before) || this.#sameFormat1Grader();
    return !inputDiffers(before, after) && keeps("scripts") && keepsGrader && this.#readAlike(before, after);
  }

  #readAlike(...[before, after]: Definitions): boolean {
    if (!this.#sameTarget) return true;
    if (before.form && after.form) return before.form.reading === after.form.reading;
    const [was, is] = [this.baseline, this.candidate].map(({ target: { settings } }) =>
      canonicalJson([settings.transform, settings.response, settings.records, settings.accept_status])
    );
    // A redacted run shows its settings only while none has changed. After that, any of these may be new.
    return was === is;
  }

  /** Format 1 took the digest of a promptfoo config's first provider as if it had been named. */
  #sameFormat1Grader(): boolean {
    const { grader_digest, exam } = this.candidate;
    return [grader_digest, fingerprint(exam?.grader)].includes(this.baseline.grader_digest);
  }
}

function asksGrader({ assertions }: RunCase): boolean {
  return assertions.some(({ label }) => /^(not_)?(llm_rubric|assert_set .*llm_rubric|redacted)/.test(label));
}
