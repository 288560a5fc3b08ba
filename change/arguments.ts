import { isObject, type Json, type JsonObject } from "../base/model/json.ts";

/** A copy without what is at these paths, nor what held nothing else. `*` stands for any key or index. */
export function without(value: Json, paths: string[][]): Json | undefined {
  if (paths.some((path) => path.length === 0)) return undefined;
  if (paths.length === 0 || typeof value !== "object" || value === null) return value;
  const members = Object.entries(value).map(([key, member]) => {
    const below = paths.filter(([first]) => first === key || first === "*").map((path) => path.slice(1));
    return [key, without(member, below)] as const;
  });
  if (Array.isArray(value)) return members.map(([, member]) => member ?? null);
  const kept = members.filter(([, member]) => member !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) as JsonObject : undefined;
}

/** The paths at which two values differ, like `card.number` or `items.0`. The order of keys does not count. */
export function differingPaths(a: Json | undefined, b: Json | undefined, path: string = ""): string[] {
  if (sameJson(a, b)) return [];
  if (!(isObject(a) && isObject(b) || Array.isArray(a) && Array.isArray(b))) return [path];
  const keys = new Set(Object.keys(a).concat(Object.keys(b)));
  return [...keys].flatMap((key) => differingPaths(own(a, key), own(b, key), path ? `${path}.${key}` : key));
}

export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => sameJson(own(a, key), own(b, key)));
}

function own(parent: object, key: string): Json | undefined {
  return Object.hasOwn(parent, key) ? (parent as JsonObject)[key] : undefined;
}
