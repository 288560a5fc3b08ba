import Papa from "papaparse";

/** How a table is separated, and which of its records is the header. */
interface Layout {
  delimiter: string;
  headerIndex: number;
}

/** How many records are looked at. */
const PREVIEW = 50;

/** Column names that mark a header for certain, in either dialect. */
const KNOWN_COLUMN = /^(id|input|contains|not.contains|equals|expected|(__|metadata\.|variables\.)[^,;|\t]+)$/i;

/** Names that no row of data holds two of. */
const SURE_COLUMN =
  /^(id|input|(not.)?contains|equals|starts.with|regex|llm.rubric|tool.(not.)?called|assertions|expected|metadata\.\w+)$/i;

/**
 * Tries each separator, and keeps the one under which the rows best fit a header. The parser's own guess is misled by
 * titles, and by commas in the text of a file that semicolons separate.
 */
export function findLayout(text: string, preferTabs: boolean): Layout {
  const declared = /^"?sep=(.)"?[,;\t]*\n/i.exec(text)?.[1];
  const delimiters = declared ? [declared] : preferTabs ? ["\t", ",", ";"] : [",", ";", "\t", "|", ", ", "; "];
  const layouts = delimiters.map((delimiter) => {
    const records = Papa.parse(text.slice(0, 2 ** 20), { delimiter, newline: "\n", preview: PREVIEW })
      .data as string[][];
    if (declared) records[0] = [];
    const headerIndex = findHeader(records);
    const [header = [], ...rows] = records.slice(headerIndex).filter((cells) => !isBlank(cells));
    const fitting = rows.filter((cells) => cells.length === header.length).length;
    const fit = header.length > 1 ? (fitting + 1) / (rows.length + 1) : 0;
    return { delimiter, headerIndex, known: header.filter(isKnown).length, fit, width: header.length };
  });
  return layouts.sort((a, b) => b.known - a.known || b.fit - a.fit || b.width - a.width)[0];
}

export function isBlank(cells: string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}

/**
 * Skips what is surely a title. In doubt it stays with the first record, and the rows that then do not fit are errors:
 * the one name above a column of sentences with commas looks just like a title above a wider table.
 */
export function findHeader(all: string[][]): number {
  const records = all.slice(0, PREVIEW);
  const filled = records.map((cells) => cells.filter((cell) => cell.trim() !== "").length);
  const first = Math.max(0, filled.findIndex((cells) => cells > 0));
  const known = records.findIndex((cells) => cells.some(isKnown));
  const isTitle = (index: number, header: number): boolean =>
    filled[index] < filled[header] ||
    filled[header - 1] === 0 && (filled[index] === 1 || records[header].every(isKnown));
  if (known >= 0 && (isSurelyHeader(records[known]) || records.slice(0, known).every((_, i) => isTitle(i, known)))) {
    return known;
  }

  const wide = filled.findIndex((cells) => cells > 1);
  if (wide <= first) return first;
  const [title, ...padding] = records[first];
  const isSetApart = padding.length > 0 || title.startsWith("#") || (filled[wide - 1] === 0 && title.includes(" "));
  const namesColumns = records[wide].every((cell) => /^[\p{L}\p{N}_ .-]{0,40}$/u.test(cell));
  return isSetApart && namesColumns && !/^[a-z_]\w*$/.test(title) ? wide : first;
}

/** Even under a title that is as wide as it is. */
function isSurelyHeader(cells: string[]): boolean {
  const names = cells.map((cell) => cell.trim());
  return names.some((name) => /^__expected\d*$/i.test(name)) ||
    names.filter((name) => SURE_COLUMN.test(name)).length > 1;
}

function isKnown(cell: string): boolean {
  return KNOWN_COLUMN.test(cell.trim());
}
