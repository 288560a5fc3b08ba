/** The distinct values in order, in a list without spare room: a change holds several for each case. */
export function distinct(values: string[]): string[] {
  const sorted = values.toSorted();
  return sorted.some((value, i) => i > 0 && value === sorted[i - 1]) ? Array.from(new Set(sorted)).slice() : sorted;
}

export function sameList<T>(a: T[], b: T[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Neither list holds a value that the other lacks. */
export function sameSet<T>(a: T[], b: T[]): boolean {
  return sameList(a, b) || new Set(a).symmetricDifference(new Set(b)).size === 0;
}
