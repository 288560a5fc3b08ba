import type { Diagnostic } from "../base/model/errors.ts";
import type { Table } from "./read_table.ts";

/** Takes the sheet off a name like `cases.xlsx#Refunds`. */
export function splitSheet(name: string): { pattern: string; sheet?: string } {
  const [, pattern = name, sheet] = /^(.*\.xlsx)#(.+)$/i.exec(name) ?? [];
  return { pattern, sheet };
}

/** Reads a CSV or TSV file, or one sheet of a workbook, and loads only the libraries that it takes. */
export async function openTable(path: string, sheet: string | undefined, warnings?: Diagnostic[]): Promise<Table> {
  if (/\.xlsx$/i.test(path)) return await (await import("./read_workbook.ts")).readWorkbook(path, sheet, warnings);
  return (await import("./read_table.ts")).readTable(path);
}
