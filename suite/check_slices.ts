import type { Source } from "../base/lang/yaml.ts";
import type { Diagnostic } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import { Part } from "./part.ts";
import { bringsCases } from "./targets.ts";
import type { Case, Suite } from "./types.ts";

/** A key with more values is not sliced by unless the suite asks. */
const MOST_COMPARED = 20;

/** Refuses a slice that holds no case, since it would guard nothing, and keeps a slip of typing from splitting one. */
export function checkSlices({ slices, cases, targets, warnings }: Suite, source: Source): void {
  if (!targets.some(bringsCases)) {
    slices?.forEach((key, i) => requireKey(key, cases, Part.of(source).get("slices").get(i)));
  }
  const spellings = new Map<string, Set<string>>();
  for (const testCase of cases) {
    for (const key of slices ?? Object.keys(testCase.metadata)) {
      const value = testCase.metadata[key] ?? testCase.variables[key];
      if (typeof value !== "string") continue;
      // Metadata wins in slices and filters, while the target still gets the variable as it was written.
      if (value !== value.trim()) testCase.metadata = { ...testCase.metadata, [key]: value.trim() };
      const values = spellings.getOrInsertComputed(key, () => new Set());
      if (slices || values.size <= MOST_COMPARED) values.add(value.trim());
    }
  }
  for (const [key, values] of spellings) {
    if (slices || values.size <= MOST_COMPARED) warnings.push(...splitByCase(key, values, source.file));
  }
}

function requireKey(key: string, cases: Case[], part: Part): void {
  if (cases.some(({ metadata, variables }) => Object.hasOwn(metadata, key) || Object.hasOwn(variables, key))) return;
  part.fail(`no case has "${key}" in its metadata or variables`, suggest(key, keysOf(cases)));
}

function splitByCase(key: string, values: Set<string>, file: string): Diagnostic[] {
  const twins = Map.groupBy(values, (value) => value.toLowerCase()).values().find(({ length }) => length > 1);
  if (!twins) return [];
  const message = `${twins.map((value) => `${key}=${value}`).join(" and ")} are separate slices`;
  const public_message = `Two values of "${key}" are separate slices`;
  return [{ file, message, public_message, help: "they differ only in letter case: spell them alike" }];
}

/** The metadata and variable keys that the cases have. */
export function keysOf(cases: Case[]): Set<string> {
  return new Set(cases.flatMap(({ metadata, variables }) => [...Object.keys(metadata), ...Object.keys(variables)]));
}
