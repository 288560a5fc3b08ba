/** A rendered prompt as a sample stores it: texts, and ranges of the lines of its run's template, on lines of their own. */
export type PromptParts = (string | [start: number, end: number])[];

/** Stores what a rendering shares with its template by reference, so that a long prompt is not stored for every case. */
export function promptFolder(template: string = ""): (parts: PromptParts) => PromptParts {
  const lines = template.split("\n");
  const placeOf = new Map([...lines.entries()].reverse().map(([place, line]) => [line, place]));
  return (parts) => {
    const folded: PromptParts = [];
    for (const line of unfoldPrompt(parts, template).split("\n")) {
      const [last, place] = [folded.at(-1), placeOf.get(line)];
      if (Array.isArray(last) && lines[last[1]] === line) last[1]++;
      else if (line && place !== undefined) folded.push([place, place + 1]);
      else if (typeof last === "string") folded[folded.length - 1] += `\n${line}`;
      else folded.push(line);
    }
    return folded;
  };
}

export function unfoldPrompt(parts: PromptParts, template: string = ""): string {
  let lines: string[] | undefined;
  return parts.flatMap((part) => typeof part === "string" ? part : (lines ??= template.split("\n")).slice(...part))
    .join("\n");
}
