import { isObject, type Json } from "./json.ts";

/** `value` with each leaf and each key replaced. A part in which nothing changes is returned itself, not copied. */
export function mapJson<T>(value: T, mapLeaf: (leaf: Json) => unknown, mapKey: (key: string) => string = String): T {
  if (Array.isArray(value)) {
    const items = value.map((item) => mapJson(item, mapLeaf, mapKey));
    return items.every((item, i) => item === value[i]) ? value : items as T;
  }
  if (value === undefined || value === null) return value;
  if (!isObject(value)) return mapLeaf(value as Json) as T;
  // Most values are left as they are, so the entries are listed only once one of them has changed.
  let entries: [string, unknown][] | undefined;
  let index = 0;
  for (const key in value) {
    const [name, member] = [mapKey(key), mapJson(value[key], mapLeaf, mapKey)];
    if (name !== key || member !== value[key]) (entries ??= Object.entries(value))[index] = [name, member];
    index++;
  }
  return entries ? Object.fromEntries(entries) as T : value;
}
