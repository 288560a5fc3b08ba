import { isObject, type Json } from "./json.ts";

/** `value` with each leaf and each key replaced. A part in which nothing changes is returned itself, not copied. */
export function mapJson<T>(value: T, mapLeaf: (leaf: Json) => unknown, mapKey: (key: string) => string = String): T {
  if (Array.isArray(value)) {
    const items = value.map((item) => mapJson(item, mapLeaf, mapKey));
    return items.every((item, i) => item === value[i]) ? value : items as T;
  }
  if (value === undefined || value === null) return value;
  if (!isObject(value)) return mapLeaf(value as Json) as T;
  const entries = Object.keys(value).map((key) => [mapKey(key), mapJson(value[key], mapLeaf, mapKey)] as const);
  const isSame = entries.every(([key, member]) => Object.hasOwn(value, key) && member === value[key]);
  return isSame ? value : Object.fromEntries(entries) as T;
}
