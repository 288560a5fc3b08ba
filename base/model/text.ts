// deno-lint-ignore no-control-regex
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Text that a terminal or CI log shows and does not obey: no escape codes, direction overrides or workflow commands. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/^([^\S\n]*):(?=:)/gm, "$1:\\")
    .replace(/##(?=(?:vso)?\[)/g, "##\\");
}

/** One line of at most `width` characters. */
export function clip(text: string, width: number): string {
  const line = text.slice(0, width * 8).replace(/\s+/g, " ").trim();
  return line.length > width || text.length > width * 8 ? `${line.slice(0, width - 1).toWellFormed()}…` : line;
}

/** "1 case", "2 cases". */
export function count(amount: number, noun: string, plural: string = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

/** A whole number like 10,000. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Like $0.00123, $1.50 or $1,200. */
export function dollars(amount: number): string {
  if (amount >= 1000) return `$${grouped(Math.round(amount))}`;
  return `$${amount >= 1 ? amount.toFixed(2) : Number(amount.toPrecision(3))}`;
}

export function shortCommit(commit: string | undefined): string | undefined {
  return commit?.slice(0, 7);
}

/** An argument of a command that a reader may paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Rows as aligned columns. */
export function table(rows: (string | number | undefined)[][]): string {
  const cells = rows.map((row) => row.map((cell) => clip(String(cell ?? ""), 100)));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, cell.length));
  return cells.map((row) => row.map((cell, i) => cell.padEnd(widths[i])).join("  ").trimEnd()).join("\n");
}

/** An order that is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Line ends belong to the checkout, not to the text. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Whether a policy is a built-in pack. A misspelt or incomplete name is not taken for a path. */
export function isPack(name: string): boolean {
  return /^built-?in:/i.test(name);
}

/** The items of a cell like `a, b`. A comma inside an item is written `\,`. */
export function splitList(cell: string): string[] {
  return cell.split(/(?<!\\),/).map((item) => item.trim().replaceAll("\\,", ","));
}
