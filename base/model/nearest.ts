import leven from "leven";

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

/** Two letters that changed places count as one edit, as that is one slip of the fingers. */
function editDistance(a: string, b: string): number {
  const edits = leven(a, b);
  const sorted = (name: string): string => [...name].sort().join("");
  return edits === 2 && sorted(a) === sorted(b) ? 1 : edits;
}
