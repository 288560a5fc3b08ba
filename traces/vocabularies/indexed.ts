import type { Json, JsonObject } from "../../base/model/json.ts";
import { objectsIn } from "../values.ts";

/** No vocabulary nests deeper, so a longer name is something else. */
const MAX_SEGMENTS = 12;

interface Branch {
  value?: Json;
  members?: Map<string, Branch>;
}

/** The list that attributes like `PREFIX0.role` and `PREFIX1.content` spell. Segments in `wrappers` are left out. */
export function indexed(attributes: JsonObject, prefix: string, wrappers: string[] = []): JsonObject[] {
  const root: Branch = {};
  for (const key in attributes) {
    if (!key.startsWith(prefix) || !/\d/.test(key[prefix.length])) continue;
    let branch = root;
    for (const segment of key.slice(prefix.length).split(".", MAX_SEGMENTS)) {
      if (!wrappers.includes(segment)) branch = (branch.members ??= new Map()).getOrInsert(segment, {});
    }
    branch.value = attributes[key];
  }
  return objectsIn(valueOf(root));
}

function valueOf({ value = null, members }: Branch): Json {
  if (!members) return value;
  const entries = Array.from(members, ([key, branch]) => [key, valueOf(branch)] as const);
  if (!entries.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(entries);
  return entries.sort(([a], [b]) => Number(a) - Number(b)).map(([, member]) => member);
}
