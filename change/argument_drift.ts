import type { Json } from "../base/model/json.ts";
import { differingPaths } from "./arguments.ts";
import { distinct } from "./sets.ts";

/** The arguments of one call, less those that are ignored. */
export interface Arguments {
  value: Json;
  /** The same for equal arguments, whatever the order of their keys. */
  text: string;
}

/** To name the arguments that differ, a sample is held against this many of the other side's at most. */
const MAX_COMPARED_SAMPLES = 20;

/** The paths at which one tool's arguments differ. Each side has a list of calls for each of its samples. */
export function changedArguments(before: Arguments[][], after: Arguments[][]): string[] {
  const [was, is] = [distinctSamples(before), distinctSamples(after)];
  return distinct([...pathsOfUnmatched(was, is), ...pathsOfUnmatched(is, was)]);
}

/** Samples that made the same calls, in any order, count as one. */
function distinctSamples(samples: Arguments[][]): Map<string, Arguments[]> {
  return new Map(samples.map((calls) => [calls.map(({ text }) => text).sort().join(), calls]));
}

/** For each sample that the other side has no equal of, how it differs from the one that is most like it. */
function pathsOfUnmatched(side: Map<string, Arguments[]>, other: Map<string, Arguments[]>): string[] {
  return [...side].filter(([content]) => !other.has(content)).flatMap(([, calls]) => {
    const alike = other.values().filter((others) => others.length === calls.length).take(MAX_COMPARED_SAMPLES);
    const differences = alike.map((others) => pathsBetween(calls, others));
    return differences.reduce((fewest, paths) => paths.length < fewest.length ? paths : fewest);
  });
}

/** Sets aside the calls that both lists have, and compares the rest in order. */
function pathsBetween(a: Arguments[], b: Arguments[]): string[] {
  const [onlyInA, onlyInB] = [unmatched(a, b), unmatched(b, a)];
  return onlyInA.flatMap(({ value }, i) => differingPaths(value, onlyInB[i].value));
}

function unmatched(calls: Arguments[], others: Arguments[]): Arguments[] {
  const spare = Map.groupBy(others, ({ text }) => text);
  return calls.filter(({ text }) => !spare.get(text)?.pop());
}
