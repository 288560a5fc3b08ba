import { InputError } from "../base/model/errors.ts";
import { selectTarget, usualTarget } from "../engine/select.ts";
import type { Suite, Target } from "../suite/types.ts";

/** The same target in another commit's suite: the one with its label, or else a sole leftover on each side. */
export function counterpartOf(target: Target, home: Suite, other: Suite): Target | undefined {
  const namesake = other.targets.find(({ label }) => label === target.label);
  if (namesake) return namesake;
  const [mine, theirs] = [leftovers(home, other), leftovers(other, home)];
  return mine.length === 1 && theirs.length === 1 ? theirs[0] : undefined;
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
