import { suggest } from "../base/nearest.ts";
import type { Source } from "../base/yaml.ts";
import { Part } from "./part.ts";
import { bringsCases } from "./targets.ts";
import type { Suite } from "./types.ts";

/** Refuses a slice that holds no case, since it would guard nothing. */
export function checkSlices({ slices = [], cases, targets }: Suite, source: Source): void {
  if (targets.some(bringsCases)) return;
  slices.forEach((key, index) => {
    if (cases.some(({ metadata, variables }) => Object.hasOwn(metadata, key) || Object.hasOwn(variables, key))) return;
    const keys = new Set(cases.flatMap(({ metadata, variables }) => Object.keys({ ...metadata, ...variables })));
    Part.of(source).get("slices").get(index)
      .fail(`no case has "${key}" in its metadata or variables`, suggest(key, keys));
  });
}
