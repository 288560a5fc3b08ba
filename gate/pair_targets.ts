import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { RunHeader } from "../base/model/run.ts";
import { selectTarget, usualTarget } from "../engine/select.ts";
import type { Suite, Target } from "../suite/types.ts";
import { pairedInMatrix } from "./pair_matrix.ts";

/** The same target in another commit's suite. In a matrix, its prompt and its provider are each paired by themselves. */
export function counterpartOf(target: Target, home: Suite, other: Suite): Target | undefined {
  const labels = pairedInMatrix(home, other);
  const inMatrix = other.targets.find(({ label }) => label === labels.get(target.label));
  if (inMatrix) return inMatrix;
  const found = byLabel(target, home, other);
  return found && home.targets.some(({ label }) => labels.get(label) === found.label) ? undefined : found;
}

/** The one with its label, a sole leftover on each side, or else a leftover with its prompt and model. */
function byLabel(target: Target, home: Suite, other: Suite): Target | undefined {
  const namesake = other.targets.find(({ label }) => label === target.label);
  if (namesake) return namesake;
  const [mine, theirs] = [leftovers(home, other), leftovers(other, home)];
  if (mine.length === 1 && theirs.length === 1) return theirs[0];
  return theirs.find((one) => asksAlike(one, target));
}

function asksAlike(a: Target, b: Target): boolean {
  if (a.kind !== "prompt" || b.kind !== "prompt") return false;
  return a.prompt.text === b.prompt.text && canonicalJson(a.provider) === canonicalJson(b.provider);
}

function leftovers(suite: Suite, other: Suite): Target[] {
  return suite.targets.filter(({ label }) => !other.targets.some((target) => target.label === label));
}

/** Which target is judged belongs to the exam: without a `label`, it is the one that the base commit would choose. */
export function judgedTarget(today: Suite, base: Suite | undefined, label: string | undefined): Target {
  const chosen = label === undefined && base && usualTarget(base);
  if (!chosen) return selectTarget(today, label);
  const target = counterpartOf(chosen, base, today);
  if (target) return target;
  throw new InputError({
    message: `Cannot check: the base commit judges target "${chosen.label}", and the suite no longer has it`,
    help: "name the target that takes its place with -t, or rename it in a change that adds and removes no other",
  });
}

/** A new target must not draw the check away from the one that was judged when the baseline was stored. */
export function requireJudgedAsThen({ exam, target: stored }: RunHeader, today: Suite, target: Target): void {
  // A redacted or format 1 run does not say. Its own target may have been, unless that is the baseline by name.
  const judged = exam ? exam.judged : stored.label === "baseline" ? undefined : stored.label;
  const then = today.targets.find(({ label }) => label === judged);
  if (!then || then === target) return;
  throw new InputError({
    message:
      `Cannot choose a target: the baseline was stored to judge "${then.label}", and the check would judge "${target.label}"`,
    help: `add -t ${then.label} or -t ${target.label}`,
  });
}
