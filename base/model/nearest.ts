/** The valid name that `typed` is most likely a slip for, if any is close. */
export function nearest(typed: string, names: Iterable<string>): string | undefined {
  const wanted = simplified(typed);
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.floor(wanted.length / 3)) + 1;
  for (const name of names) {
    const candidate = simplified(name);
    if (Math.abs(candidate.length - wanted.length) >= bestDistance) continue;
    const distance = editDistance(wanted, candidate);
    if (distance < bestDistance) [best, bestDistance] = [name, distance];
  }
  return best;
}

/** Help for an unknown name: the nearest valid one, or else the choices. */
export function suggest(typed: string, names: Iterable<string>): string | undefined {
  const choices = [...names];
  const close = nearest(typed, choices);
  if (close !== undefined) return `did you mean "${close}"?`;
  if (choices.length === 0) return undefined;
  return `choose from ${choices.slice(0, 30).join(", ")}${choices.length > 30 ? ", …" : ""}`;
}

function simplified(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, "");
}

/** Swapping two neighbours counts as one edit, as it is one slip of the fingers. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length];
}
