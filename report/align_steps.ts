import { diffArrays } from "diff/lib/diff/array.js";
import { canonicalJson } from "../base/model/json.ts";
import type { Step } from "../base/model/sample.ts";

/** A step of either trace, or one of each that correspond. */
export interface StepPair {
  kind: "same" | "changed" | "added" | "removed";
  before?: Step;
  after?: Step;
}

/** Past this, steps are paired by position: aligning costs the square of the edits. */
const MAX_EDITS = 300;

const name = (step: Step) => step.type === "tool" ? `tool ${step.name}` : step.type;
const call = (step: Step) => `${name(step)} ${canonicalJson(step.type === "tool" ? step.input : step.output)}`;

/** Both traces in order. Equal calls are paired first, and then, between them, steps of the same name. */
export function alignSteps(before: Step[], after: Step[]): StepPair[] {
  return align(before, after, [call, name]);
}

function align(before: Step[], after: Step[], [key, ...looser]: ((step: Step) => string)[]): StepPair[] {
  if (!key || before.length === 0 || after.length === 0) {
    return [...before.map((step) => pair(step, undefined)), ...after.map((step) => pair(undefined, step))];
  }
  const parts = diffArrays(before.map(key), after.map(key), { maxEditLength: MAX_EDITS });
  if (!parts) return looser.length ? align(before, after, looser) : byPosition(before, after);
  const stretches: StepPair[][] = [];
  let [i, j, doneI, doneJ] = [0, 0, 0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) {
      stretches.push(
        align(before.slice(doneI, i), after.slice(doneJ, j), looser),
        byPosition(before.slice(i, i + count), after.slice(j, j + count)),
      );
      [doneI, doneJ] = [i + count, j + count];
    }
    if (!added) i += count;
    if (!removed) j += count;
  }
  return [...stretches, align(before.slice(doneI), after.slice(doneJ), looser)].flat();
}

function byPosition(before: Step[], after: Step[]): StepPair[] {
  return Array.from(
    { length: Math.max(before.length, after.length) },
    (_, i) =>
      before[i] && after[i] && name(before[i]) !== name(after[i])
        ? [pair(before[i], undefined), pair(undefined, after[i])]
        : pair(before[i], after[i]),
  ).flat();
}

function pair(before: Step | undefined, after: Step | undefined): StepPair {
  if (!before || !after) return { kind: before ? "removed" : "added", before, after };
  const content = (step: Step) => `${call(step)} ${step.provider} ${step.model} ${canonicalJson(step.output)}`;
  return { kind: content(before) === content(after) ? "same" : "changed", before, after };
}
