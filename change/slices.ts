import type { JsonObject } from "../base/model/json.ts";
import { compareText } from "../base/model/text.ts";

/** All of some cases, or those that share one value of a metadata key. */
interface Slice<T> {
  id: string;
  key: string;
  value: string;
  members: T[];
}

/** A key with more values than this is an identifier or free text, unless the suite asks for it. */
const MOST_DEFAULT_VALUES = 20;

/** `all`, then each slice in order of key and value. A case with a list of values is in the slice of each. */
export function sliceCases<T>(cases: T[], metadataOf: (member: T) => JsonObject, keys?: string[]): Slice<T>[] {
  const byKey = new Map<string, Map<string, T[]>>();
  const wanted = keys && new Set(keys);
  for (const member of cases) {
    const metadata = metadataOf(member);
    for (const key of Object.keys(metadata)) {
      if (wanted && !wanted.has(key)) continue;
      const byValue = byKey.get(key) ?? byKey.getOrInsert(key, new Map());
      if (!wanted && byValue.size > MOST_DEFAULT_VALUES) continue;
      const found = metadata[key];
      for (const value of Array.isArray(found) ? found : [found]) {
        if (typeof value === "object" || value === "" || value === undefined) continue;
        const members = byValue.getOrInsert(String(value), []);
        if (members.at(-1) !== member) members.push(member);
      }
    }
  }
  const slices = [...byKey]
    .filter(([, { size }]) => wanted || size >= 2 && size <= MOST_DEFAULT_VALUES)
    .flatMap(([key, byValue]) =>
      [...byValue].map(([value, members]) => ({ id: `${key}=${value}`, key, value, members }))
    )
    .sort((a, b) => compareText(a.key, b.key) || compareText(a.value, b.value));
  return [{ id: "all", key: "", value: "", members: cases }, ...slices];
}
