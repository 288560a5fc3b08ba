import type { Path } from "../base/lang/yaml.ts";
import { messageOf, type Position } from "../base/model/errors.ts";
import { isObject, type Json, type JsonObject, ownMember } from "../base/model/json.ts";
import { holdsConversation } from "./conversation_shape.ts";
import { type Column, columnNamed, type Draft, variableColumn } from "./dataset_columns.ts";
import { Part } from "./part.ts";
import { MAX_CASES, type Problems, tooManyCases } from "./problems.ts";
import type { Table } from "./read_table.ts";
import { CASE_SHAPES } from "./shape.ts";

/** Keys that only a case in the suite's own form has. */
const NESTED_KEYS = ["variables", "assertions", "targets"];

export async function casesOfTable(table: Table, problems: Problems): Promise<Part[]> {
  const { header, rows, locate } = table;
  if (rows.length > MAX_CASES) {
    problems.add(locate(rows[MAX_CASES]), tooManyCases(), "split the suite");
    return [];
  }
  if (hasExpected(header.cells)) {
    (await import("./promptfoo/cell_slips.ts")).refuseCellSlips(table, problems);
  }
  const columns = await columnsNamed(header.cells, (index) => locate(header, index), problems);
  return rows.map((row) => caseOfCells(columns, row.cells, (index) => locate(row, index), problems));
}

/** A JSON or YAML record is a case as a suite writes it, or else a flat row whose keys are columns. */
export async function casesOfRecords(records: Part[], problems: Problems): Promise<Part[]> {
  const firstWith = new Map<string, Part>();
  for (const record of records.filter(isFlat)) {
    for (const key in record.value as JsonObject) firstWith.getOrInsert(key, record);
  }
  const names = [...firstWith.keys()];
  const locateName = (index: number): Position => firstWith.get(names[index])!.get(names[index]).locate("key");
  const columns = new Map((await columnsNamed(names, locateName, problems)).map((column, i) => [names[i], column]));
  return records.map((record) => {
    if (!isFlat(record)) return record;
    const keys = Object.keys(record.value as JsonObject);
    const locate = (index?: number): Position => (index === undefined ? record : record.get(keys[index])).locate();
    const cells = Object.values(record.value as JsonObject);
    return caseOfCells(keys.map((key) => columns.get(key)!), cells, locate, problems);
  });
}

function isFlat({ value }: Part): boolean {
  if (!isObject(value) || NESTED_KEYS.some((key) => key in value)) return false;
  // A conversation's assertions may all be on its turns, so only a key that no case has shows it to be a row.
  const talks = holdsConversation("turns", value.turns) || holdsConversation("user", value.user);
  return !talks || Object.keys(value).some((key) => !Object.hasOwn(CASE_SHAPES.one.entries, key));
}

function hasExpected(names: string[]): boolean {
  return names.some((name) => /^__expected/i.test(name));
}

async function columnsNamed(
  names: string[],
  locate: (index: number) => Position,
  problems: Problems,
): Promise<Column[]> {
  const promptfoo = hasExpected(names) && await import("./promptfoo/csv_tests.ts");
  return names.map((name, index) => {
    try {
      const column = columnNamed(name, promptfoo ? promptfoo.assertionOfCell : undefined);
      if (!column) problems.columns.getOrInsert(name, () => locate(index));
      return column ?? variableColumn(name);
    } catch (error) {
      report(error, locate(index), problems);
      return () => {};
    }
  });
}

function caseOfCells(columns: Column[], cells: Json[], locate: (index?: number) => Position, problems: Problems): Part {
  const value = emptyDraft();
  for (let index = 0; index < columns.length; index++) {
    try {
      columns[index](value, cells[index]);
    } catch (error) {
      report(error, locate(index), problems);
    }
  }
  return Part.of({ file: "", value, locate: (path) => locate(columnOf(path, columns, cells)) });
}

/** Which cell gave the value at `path`. It is found by filling the case again, so that a sound row pays nothing. */
function columnOf(path: Path, columns: Column[], cells: Json[]): number | undefined {
  const draft = emptyDraft();
  const found = path.length === 0 ? -1 : columns.findIndex((column, index) => {
    try {
      column(draft, cells[index]);
    } catch { /* Already reported. */ }
    return path.slice(0, 2).map(String).reduce<unknown>(ownMember, draft) !== undefined;
  });
  return found < 0 ? undefined : found;
}

function emptyDraft(): Draft {
  return { variables: {}, metadata: {}, assertions: [] };
}

function report(error: unknown, at: Position, problems: Problems): void {
  const [reason, help] = messageOf(error).split("\n");
  problems.add(at, reason, help);
}
