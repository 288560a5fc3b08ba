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

/**
 * The known tool that `name` is all but surely meant to be, if it is not one itself. This is stricter than `nearest`,
 * since a rule may well forbid a tool that nothing has: `send_email` is no slip for `read_email`, nor `set_x` for `get_x`.
 */
export function intendedTool(name: string, known: Set<string>): string | undefined {
  if (known.has(name)) return undefined;
  const withoutNamespace = (tool: string) => simplified(tool.split(/__|[./:]/).at(-1)!);
  const digitsOf = (tool: string) => tool.replace(/\D/g, "");
  const typed = simplified(name);
  return known.values().find((tool) => {
    const real = simplified(tool);
    if (real === typed || withoutNamespace(tool) === typed || withoutNamespace(name) === real) return true;
    const isAlike = typed.length >= 5 && typed[0] === real[0] && digitsOf(typed) === digitsOf(real);
    return isAlike && editDistance(typed, real) === 1;
  });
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
