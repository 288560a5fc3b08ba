/** How many distinct values are remembered. */
const REMEMBERED = 1000;

const values = new Map<string, object>();

/** One frozen copy for all equal values of a small, flat kind that every sample of a run would otherwise keep its own of. */
export function shared<T extends object>(value: T): T {
  if (values.size >= REMEMBERED) values.clear();
  return values.getOrInsertComputed(JSON.stringify(value), (text) => Object.freeze(JSON.parse(text))) as T;
}
