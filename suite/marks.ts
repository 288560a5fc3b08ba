import { type Diagnostic, InputError, type Position } from "../base/model/errors.ts";
import type { JsonObject } from "../base/model/json.ts";
import { MAX_PROBLEMS } from "./problems.ts";
import type { Row, Table } from "./read_table.ts";
import { openTable, splitSheet } from "./table_files.ts";

/** An output that someone has marked. */
export interface MarkedRow {
  at: Position & { line: number };
  /** Whether it should pass. */
  mark: boolean;
  output: string;
  /** Names the row, or a case of the suite. */
  id?: string;
  input?: string;
  /** What it was marked against, where that is not in the suite. */
  rubric?: string;
  /** Its other cells that are filled. */
  variables: JsonObject;
}

/** The names that each column may have. Where a table has several of them, the first wins. */
const COLUMNS = {
  output: ["output", "response", "reply", "completion", "answer"],
  mark: ["human", "mark", "human_mark", "human_label", "label", "verdict", "pass", "passed"],
  id: ["case", "case_id", "id"],
  input: ["input"],
  rubric: ["rubric", "llm_rubric"],
};

const PASS = /^(pass(ed)?|true|yes|y|good|ok|1([.,]0+)?|✓|✔|✅|👍)$/iu;
const FAIL = /^(fail(ed)?|false|no|n|bad|0([.,]0+)?|✗|✘|❌|👎)$/iu;

/** The rows of a table that have a mark, and how many have none yet. */
export async function readMarks(
  file: string,
  warnings: Diagnostic[],
): Promise<{ rows: MarkedRow[]; unmarked: number }> {
  const { pattern, sheet } = splitSheet(file);
  const table = await openTable(pattern, sheet, warnings);
  const columns = columnsOf(table);
  const markOf = ({ cells }: Row): string => cells[columns.mark].replaceAll("\ufe0f", "").trim();
  const marked = table.rows.filter(markOf);
  const unclear = marked.filter((row) => !PASS.test(markOf(row)) && !FAIL.test(markOf(row)));
  if (unclear.length > 0) {
    throw new InputError(
      unclear.slice(0, MAX_PROBLEMS).map((row) => ({
        ...table.locate(row, columns.mark),
        message: `Cannot read marks: "${markOf(row).slice(0, 40)}" is neither a pass nor a failure`,
        help: "write pass or fail, yes or no, true or false, or 1 or 0",
      })),
    );
  }
  if (marked.length === 0) refuse(table, "no row has a mark", "write pass or fail in each row");
  if (marked.every(({ cells }) => !cells[columns.output].trim())) {
    refuse(table, `the column "${table.header.cells[columns.output]}" is empty`, "put the outputs in it");
  }

  const taken = Object.values(columns);
  const rows = marked.map((row): MarkedRow => {
    const filled = (column: number): string | undefined => row.cells[column]?.trim() ? row.cells[column] : undefined;
    const others = table.header.cells.flatMap((name, column) =>
      taken.includes(column) || !filled(column) ? [] : [[variableName(name), row.cells[column]]]
    );
    return {
      at: { ...table.locate(row), line: row.line },
      mark: PASS.test(markOf(row)),
      output: row.cells[columns.output],
      id: filled(columns.id)?.trim(),
      input: filled(columns.input),
      rubric: filled(columns.rubric),
      variables: Object.fromEntries(others),
    };
  });
  return { rows, unmarked: table.rows.length - rows.length };
}

/** Graders read `context` and `query` by those names, however a header spells them. */
function variableName(name: string): string {
  const bare = name.replace(/^variables\./i, "");
  return /^(context|query)$/i.test(bare) ? bare.toLowerCase() : bare;
}

/** The place of each column, or -1. */
function columnsOf(table: Table): Record<keyof typeof COLUMNS, number> {
  const keys = table.header.cells.map((name) => name.toLowerCase().replace(/[\s-]+/g, "_"));
  const find = (role: keyof typeof COLUMNS): number => keys.indexOf(COLUMNS[role].find((name) => keys.includes(name))!);
  const columns = {
    output: find("output"),
    mark: find("mark"),
    id: find("id"),
    input: find("input"),
    rubric: find("rubric"),
  };
  for (const role of ["output", "mark"] as const) {
    if (columns[role] < 0) refuse(table, `no column holds the ${role}s`, `name that column "${COLUMNS[role][0]}"`);
  }
  return columns;
}

function refuse(table: Table, reason: string, help: string): never {
  throw new InputError({ ...table.locate(table.header), message: `Cannot read marks: ${reason}`, help });
}
