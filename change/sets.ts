/** The distinct values, sorted. */
export function distinct<T extends string>(values: T[]): T[] {
  return values.length < 2 ? values.slice() : [...new Set(values)].sort();
}

export function sameList<T>(a: T[], b: T[]): boolean {
  return a.length === b.length && a.every((value, i) => value === b[i]);
}

/** Neither list holds a value that the other lacks. */
export function sameSet<T>(a: T[], b: T[]): boolean {
  return sameList(a, b) || new Set(a).symmetricDifference(new Set(b)).size === 0;
}
