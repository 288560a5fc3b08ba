import Papa from "papaparse";
import { readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { type Diagnostic, InputError, type Position } from "../base/model/errors.ts";
import { count, withLineFeeds } from "../base/model/text.ts";
import { MAX_PROBLEMS } from "./problems.ts";
import { findLayout, isBlank } from "./table_layout.ts";

/** One row of a table, and the line of the file on which it starts. */
export interface Row {
  line: number;
  cells: string[];
}

/** A CSV or TSV file, or a sheet. Each row has one cell for each of the header's, whose names are trimmed and distinct. */
export interface Table {
  header: Row;
  rows: Row[];
  /** Where a row, or one of its cells, was written. */
  locate(row: Row, column?: number): Position;
}

const QUOTING = 'put double quotes around a cell that holds the separator or a quote, and write each " in it as ""';

/** Reads a table as spreadsheets and people save it: with any usual separator, titles, blank rows and empty columns. */
export function readTable(path: string): Table {
  const file = displayPath(path);
  const text = withLineFeeds(readText(path, "dataset"));
  let lines: string[] | undefined;
  const textAt = (line: number): string => (lines ??= text.split("\n"))[line - 1];
  const { delimiter, headerIndex } = findLayout(text, /\.tsv$/i.test(path));
  const parsed = Papa.parse(text, { delimiter, newline: "\n" });
  const all = withLines(parsed.data as string[][]);
  if (parsed.errors.length > 0) {
    const { line } = all[parsed.errors[0].row ?? 0];
    const message = "Cannot read dataset: a quote in this row is not closed where its cell ends";
    throw new InputError({ file, line, column: 1, excerpt: textAt(line), message, help: QUOTING });
  }
  return tableOf(file, all.slice(headerIndex), textAt);
}

/** The table whose header is the first of these records that is not blank. `textAt` gives a line for a diagnostic. */
export function tableOf(file: string, records: Row[], textAt: (line: number) => string): Table {
  const locate = ({ line, cells }: Row, column?: number): Position => {
    const excerpt = textAt(line);
    if (column === undefined) return { file, line, column: 1, excerpt };
    const start = excerpt.indexOf(cells[column], cells.slice(0, column).join(",").length);
    return { file, line, excerpt, column: Math.max(start, 0) + 1, length: start < 0 ? 1 : cells[column].length };
  };
  const errors: Diagnostic[] = [];
  const fail = (row: Row, column: number | undefined, reason: string, help: string): void => {
    if (errors.length >= MAX_PROBLEMS) return;
    errors.push({ ...locate(row, column), message: `Cannot read dataset: ${reason}`, help });
  };

  const [top, ...body] = records.filter((row) => !isBlank(row.cells));
  if (!top) throw new InputError({ file, message: "Cannot read dataset: it is empty", help: "add a header and rows" });

  const names = top.cells.map((cell) => unpadded(cell));
  const named = names.flatMap((name, column) => name ? [column] : []);
  const width = named.at(-1)! + 1;
  const seen = new Set<string>();
  for (const column of named) {
    const name = names[column].toLowerCase();
    if (seen.has(name)) fail(top, column, `two columns are named "${names[column]}"`, "rename or remove one of them");
    seen.add(name);
  }

  // Someone who types spaces around the header's separators does so in the rows too. Otherwise spaces are data.
  const isPadded = named.length > 1 && named.slice(1).every((column) => top.cells[column].startsWith(" "));
  const rows: Row[] = [];
  for (const row of body) {
    const { line, cells } = row;
    const stray = cells.findIndex((cell, column) => !names[column] && cell.trim() !== "");
    if (cells.length < width || stray >= top.cells.length) {
      const reason = `this row has ${count(cells.length, "cell")}, and the header on line ${top.line} has ${width}`;
      const help = cells.length < width
        ? "give every row a cell for each column, even an empty one"
        : `${QUOTING}; if line ${top.line} is a title, remove it`;
      fail(row, undefined, reason, help);
    } else if (stray >= 0) {
      fail(row, stray, `column ${stray + 1} has no name on line ${top.line}`, `name it or remove it; ${QUOTING}`);
    } else if (!named.every((column) => cells[column] === top.cells[column])) {
      rows.push({ line, cells: named.map((column) => isPadded ? unpadded(cells[column]) : cells[column]) });
    }
  }
  const last = rows.at(-1);
  if (last && isTotal(last.cells)) {
    fail(last, undefined, "the last row looks like a total", "remove it or, if it is a case, move it up");
  }
  if (errors.length > 0) throw new InputError(errors);
  return { header: { line: top.line, cells: named.map((column) => names[column]) }, rows, locate };
}

function isTotal([label, ...sums]: string[]): boolean {
  return /^(grand )?totals?:?$/i.test(label.trim()) && sums.length > 0 && sums.every((sum) => /^[\d.,\s]*$/.test(sum));
}

function withLines(records: string[][]): Row[] {
  let next = 1;
  return records.map((cells) => {
    const line = next++;
    for (const cell of cells) if (cell.includes("\n")) next += cell.split("\n").length - 1;
    return { line, cells };
  });
}

/** After a space, the parser takes a cell's quotes for its text. */
function unpadded(cell: string): string {
  return /^ +"(.*)" *$/.exec(cell)?.[1].replaceAll('""', '"') ?? cell.trim();
}
