import type { Json, JsonObject } from "../../base/model/json.ts";

/** The id of the one case that records with no `case` are the samples of. */
export const POPULATION_ID = "traffic";

/** Every value that some record has for each key, so that the case is in the slice of each. */
export function joinedMetadata(records: JsonObject[]): JsonObject {
  const byKey = new Map<string, Set<Json>>();
  for (const [key, found] of records.flatMap(Object.entries)) {
    for (const value of [found].flat()) if (typeof value !== "object") byKey.getOrInsert(key, new Set()).add(value);
  }
  return Object.fromEntries(Array.from(byKey, ([key, values]) => [key, [...values].sort()]));
}
