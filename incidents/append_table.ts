import Papa from "papaparse";
import type { Json, JsonObject } from "../base/model/json.ts";
import { columnNamed, type Draft, variableColumn } from "../suite/dataset_columns.ts";
import { readTable } from "../suite/read_table.ts";
import { findLayout, isBlank } from "../suite/table_layout.ts";
import { cannotAdd } from "./errors.ts";
import { promptfooColumns } from "./promptfoo_case.ts";

const FORMULA = /^\s*(?:[=@]|[+-].*[(|!])/;

/** Adds a row to a CSV or TSV file. Columns that it lacks go on the right, empty in the other rows. */
export function appendTable(text: string, path: string, testCase: JsonObject): { text?: string; ids: unknown[] } {
  const failure = (reason: string): Error => cannotAdd(reason, "add it to a YAML or JSONL dataset", path);
  const table = text.trim() === "" ? undefined : readTable(path);
  const names = table?.header.cells ?? [];
  const isTest = "assert" in testCase;
  if (!isTest && names.some((name) => name.startsWith("__"))) {
    throw cannotAdd("this is a promptfoo dataset", 'name the config that reads it with "--config FILE"', path);
  }
  const isColumn = isTest ? isPromptfooColumn : isNativeColumn;
  const cells = new Map<string, string>();
  for (const [column, value] of isTest ? promptfooColumns(testCase, names) : columnsOf(testCase)) {
    if (typeof value !== "string") throw failure(`its ${column} is not text, as a cell is`);
    if (FORMULA.test(value)) throw failure(`a spreadsheet would run its ${column} as a formula`);
    cells.set(column, value);
  }
  const isTsv = /\.tsv$/i.test(path);
  const { delimiter, headerIndex } = findLayout(text, isTsv);
  const rowOf = (values: string[]): string => Papa.unparse([values], { delimiter });
  if (!table) return { text: `${rowOf([...cells.keys()])}\n${rowOf([...cells.values()])}\n`, ids: [] };

  const records = recordsOf(text, delimiter);
  const header = records.slice(headerIndex).find((record) => !isBlank(record.cells))!.cells;
  const keys = header.map((name) => [...cells.keys()].find((column) => isColumn(name, column)));
  const added = [...cells.keys()].filter((column) => !keys.includes(column));
  // Spaces after the header's separators tell the reader that those in the rows are no data, so they must go on.
  const padding = header.length > 1 && header.slice(1).every((name) => name.startsWith(" ")) ? " " : "";
  const lines = records.map((record, index) => {
    if (added.length === 0 || index < headerIndex || isBlank(record.cells)) return record.text;
    const more = record.cells.join() === header.join() ? added.map((name) => padding + name) : added.map(() => "");
    return record.text + delimiter.repeat(header.length - record.cells.length) + ["", ...more].join(delimiter);
  });
  const row = rowOf([...keys, ...added].map((column) => cells.get(column!) ?? ""));
  const idColumn = names.findIndex((name) => isColumn(name, isTest ? "__metadata:driftgate_id" : "id"));
  const isSafe = added.every((name) => rowOf([name]) === name);
  return {
    text: isSafe ? [...lines, row, ""].join("\n") : undefined,
    ids: table.rows.map((row) => row.cells[idColumn]),
  };
}

function columnsOf({ assertions, turns, stubs, variables = {}, metadata = {}, ...rest }: JsonObject): [string, Json][] {
  // A cell of its own can hold only text, and a blank one means that there is no value.
  const group = (name: string, values: Json): [string, Json][] =>
    Object.values(values as JsonObject).every((value) => typeof value === "string" && value.trim() !== "")
      ? Object.entries(values as JsonObject).map(([key, value]) => [`${name}.${key}`, value])
      : [[name, JSON.stringify(values)]];
  return [
    ...Object.entries(rest),
    ...group("variables", variables),
    ...group("metadata", metadata),
    ...Object.entries({ turns, assertions, stubs }).filter(([, value]) => value)
      .map(([name, value]): [string, Json] => [name, JSON.stringify(value)]),
  ];
}

/** A column has several spellings, like `plan` and `variables.plan`: two are one if they put a cell in one place. */
function isNativeColumn(written: string, column: string): boolean {
  if (column === "turns") return written.trim().toLowerCase() === column;
  const [one, other] = [written.trim(), column].map((name) => {
    const draft: Draft = { variables: {}, metadata: {}, assertions: [] };
    try {
      (columnNamed(name) ?? variableColumn(name))(draft, '{"probe":1}');
    } catch { /* The suite's loader reports a misspelt name. */ }
    return JSON.stringify(draft);
  });
  return one === other;
}

/** Only promptfoo's own columns may be written in any case. */
function isPromptfooColumn(written: string, column: string): boolean {
  return column.startsWith("__") ? written.trim().toLowerCase() === column.toLowerCase() : written.trim() === column;
}

/** Each record with the text that spells it, so that what is there is kept as it was typed. */
function recordsOf(text: string, delimiter: string): { cells: string[]; text: string }[] {
  const records: { cells: string[]; text: string }[] = [];
  const body = text.replace(/\n+$/, "");
  let start = 0;
  Papa.parse(body, {
    delimiter,
    newline: "\n",
    step({ data, meta }: { data: string[]; meta: { cursor: number } }) {
      records.push({ cells: data, text: body.slice(start, meta.cursor).replace(/\n$/, "") });
      start = meta.cursor;
    },
  });
  return records;
}
