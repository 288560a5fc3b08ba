import { convertBinary, EncryptionError } from "@borgar/xlsx-convert";
import { ZipArchive } from "@borgar/zip";
import { format, isDateFormat } from "numfmt";
import { readBytes, sizeOf } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { type Diagnostic, InputError, messageOf } from "../base/model/errors.ts";
import { withLineFeeds } from "../base/model/text.ts";
import { MAX_PROBLEMS } from "./problems.ts";
import { type Table, tableOf } from "./read_table.ts";
import { findHeader } from "./table_layout.ts";

type Workbook = Awaited<ReturnType<typeof convertBinary>>;
type Sheet = Workbook["sheets"][number];
type Cell = Sheet["cells"][string];

/** The library holds all of a workbook's XML in memory, at many times its size. */
const MAX_UNPACKED_MIB = 16;
/** From A1 to the last row and column that hold anything. */
const MAX_CELLS = 5_000_000;

const DAYS_FROM_1900_TO_1904 = 1462;

/** A spreadsheet shows these two as its user's region writes dates, so that no one spelling is theirs. */
const REGIONAL_FORMATS = new Map([["m/d/yy", "yyyy-mm-dd"], ["m/d/yy h:mm", "yyyy-mm-dd hh:mm"]]);

/**
 * One sheet of an `.xlsx` file, as the table that saving it as CSV gives. `chosen` is its name, or its number. If there
 * are several and none is chosen, that is an error, unless there are `warnings` in which to say that the first is read.
 */
export async function readWorkbook(path: string, chosen: string | undefined, warnings?: Diagnostic[]): Promise<Table> {
  const file = displayPath(path);
  const workbook = await open(path, file);
  const sheet = chosen === undefined ? firstSheet(workbook, file, warnings) : sheetNamed(workbook, chosen, file);
  const records = recordsOf(sheet, workbook, file);
  const rows = records.map((cells, index) => ({ line: index + 1, cells }));
  return tableOf(file, rows.slice(findHeader(records)), (line) => records[line - 1].join(",").replaceAll("\n", " "));
}

function unreadable(file: string, reason: string, help: string, line?: number): Diagnostic {
  return { file, line, message: `Cannot read dataset: ${reason}`, help };
}

async function open(path: string, file: string): Promise<Workbook> {
  const limit = MAX_UNPACKED_MIB * 2 ** 20;
  try {
    const bytes = sizeOf(path) <= limit ? new Uint8Array(readBytes(path)).buffer : undefined;
    if (bytes && unpackedSize(bytes) <= limit) return await convertBinary(bytes, file, { cellFormulas: true });
  } catch (error) {
    const reason = error instanceof EncryptionError ? "it has a password" : messageOf(error);
    const help = "save it from a spreadsheet as .xlsx, without a password, or as CSV";
    throw new InputError(unreadable(file, `it is no workbook that can be opened (${reason})`, help));
  }
  const reason = `unpacked, it is over the limit of ${MAX_UNPACKED_MIB} MiB for a workbook`;
  throw new InputError(unreadable(file, reason, "save the sheet as CSV"));
}

function unpackedSize(bytes: ArrayBuffer): number {
  const archive = new ZipArchive(bytes);
  const names: string[] = archive.files;
  return names.reduce((sum, name) => sum + archive.info(name)!.size, 0);
}

const isFilled = ({ v, f }: Cell): boolean => (v ?? f ?? "") !== "";

function firstSheet({ sheets }: Workbook, file: string, warnings?: Diagnostic[]): Sheet {
  const [first = sheets[0], ...others] = sheets.filter((sheet) =>
    !sheet.hidden && Object.values(sheet.cells).some(isFilled)
  );
  if (others.length > 0) {
    const help = `name each sheet that holds cases after the file, like "#${first.name}"`;
    if (!warnings) throw new InputError(unreadable(file, `it has the sheets ${namesOf([first, ...others])}`, help));
    warnings.push({ file, message: `Only the sheet "${first.name}" is read, and not ${namesOf(others)}`, help });
  }
  return first;
}

function sheetNamed({ sheets }: Workbook, chosen: string, file: string): Sheet {
  const sheet = sheets.find(({ name }) => name.toLowerCase() === chosen.toLowerCase()) ?? sheets[Number(chosen) - 1];
  if (sheet) return sheet;
  throw new InputError(unreadable(file, `it has no sheet "${chosen}"`, `it has ${namesOf(sheets)}`));
}

function namesOf(sheets: Sheet[]): string {
  return sheets.map(({ name }) => `"${name}"`).join(", ");
}

/** Each row's texts. A cell that has no value to give is refused: read as empty, it would drop a check. */
function recordsOf(sheet: Sheet, workbook: Workbook, file: string): string[][] {
  const cells = Object.entries(sheet.cells).filter(([, cell]) => isFilled(cell))
    .map(([address, cell]) => ({ address, cell, ...placeOf(address, file) }));
  const height = cells.reduce((most, { row }) => Math.max(most, row), 0);
  const width = cells.reduce((most, { column }) => Math.max(most, column), 0);
  if (height * width > MAX_CELLS) {
    const reason = `the sheet "${sheet.name}" spans more than ${MAX_CELLS.toLocaleString("en")} cells`;
    throw new InputError(unreadable(file, reason, "clear what lies outside the table, or save the sheet as CSV"));
  }
  const records = Array.from({ length: height }, () => new Array<string>(width).fill(""));
  const errors: Diagnostic[] = [];
  for (const { address, cell, row, column } of cells) {
    if (cell.t === "e") {
      const help = "correct its formula; if it is meant as text, type ' before it";
      errors.push(unreadable(file, `the cell ${address} shows the error ${cell.v}`, help, row));
    } else if (cell.v === undefined) {
      const help = "open the file in a spreadsheet and save it again, or write the value out";
      errors.push(unreadable(file, `the formula in ${address} was never worked out`, help, row));
    } else records[row - 1][column - 1] = shown(cell, workbook);
  }
  if (errors.length > 0) throw new InputError(errors.slice(0, MAX_PROBLEMS));
  return records;
}

/** `B3` is row 3 and column 2. */
function placeOf(address: string, file: string): { row: number; column: number } {
  const [, letters, digits] = /^([A-Z]+)([1-9]\d*)$/.exec(address) ?? [];
  if (!letters) throw new InputError(unreadable(file, "a cell has no address", "save it again from a spreadsheet"));
  const column = Array.from(letters).reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits), column };
}

/** What the spreadsheet shows in a cell, like `01234` or `50%`. */
function shown({ v: value, s: style }: Cell, { styles, calculationProperties }: Workbook): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value !== "number") return withLineFeeds(String(value ?? ""));
  const pattern = styles?.[style ?? 0]?.numberFormat ?? "General";
  // "General" would round to the width of a column. A spreadsheet keeps 15 digits.
  if (/^(general|@)$/i.test(pattern)) return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  const isDay = isDateFormat(pattern) && /[dy]/i.test(pattern);
  const shift = isDay && calculationProperties?.epoch === 1904 ? DAYS_FROM_1900_TO_1904 : 0;
  return format(REGIONAL_FORMATS.get(pattern) ?? pattern, value + shift, { nbsp: false }).trim();
}
