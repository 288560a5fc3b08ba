import type { AssertionSpec } from "../../assertions/types.ts";
import { messageOf } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { suggest } from "../../base/nearest.ts";
import { readTable, type Row } from "../read_table.ts";
import { parseCell, type PromptfooAssertion } from "./csv_cells.ts";
import { nativeSpec } from "./native_spec.ts";
import { Written } from "./written.ts";

const EXPECTED = /^__expected[\w ]*$/i;
const THRESHOLD_OF = /^__config:(__expected\d*):threshold$/i;
const METADATA = /^__metadata: *(.+?)(\[\])?$/i;
const OTHERS = ["__description", "__prefix", "__suffix", "__metric", "__threshold", "__providerOutput"];

export function isExpectedColumn(name: string): boolean {
  return EXPECTED.test(name);
}

/** The assertion that a cell like `icontains:refund` stands for. Throws, with the reason, if it cannot run. */
export function assertionOfCell(cell: string): AssertionSpec {
  return nativeSpec(parseCell(cell.trim()));
}

/** The rows of a table, as the tests that promptfoo makes of them. */
export function csvTests(path: string, dir: string): Written[] {
  const { header, rows, locate } = readTable(path);
  const writtenAt = (row: Row, value: unknown, column?: number): Written =>
    new Written({ file: path, value, locate: () => locate(row, column) }, dir);
  const names = header.cells;
  const keys = names.map((name) => name.toLowerCase());
  names.forEach((name, column) => {
    const isKnown = [EXPECTED, THRESHOLD_OF, METADATA].some((form) => form.test(name)) ||
      OTHERS.some((other) => other.toLowerCase() === keys[column]);
    if (isKnown || !/^(__|_(expected|metadata:|threshold$))/i.test(name)) return;
    const help = suggest(name, ["__expected", "__metadata:KEY", "__config:__expected:threshold", ...OTHERS]);
    writtenAt(header, null, column).fail(`the column "${name}" is not one of promptfoo's`, help);
  });
  if (rows.length === 0) writtenAt(header, null).fail("the table has a header and no rows", "add a row for each test");

  return rows.map((row) => {
    const cell = (key: string): string | undefined => row.cells[keys.indexOf(key)] || undefined;
    const number = (key: string): number | undefined => {
      const text = cell(key)?.trim();
      if (!text || Number.isFinite(Number(text))) return text ? Number(text) : undefined;
      return writtenAt(row, null, keys.indexOf(key)).fail(`"${text}" is not a number`, "write it like 0.5");
    };
    const vars: [string, string][] = [];
    const metadata: [string, JsonObject[string]][] = [];
    const assert: PromptfooAssertion[] = [];
    row.cells.forEach((content, column) => {
      const name = names[column];
      if (!name.startsWith("__")) return vars.push([name, content]);
      const text = content.trim();
      if (!text) return;
      const [, key, isList] = METADATA.exec(name) ?? [];
      if (key) {
        metadata.push([
          key,
          isList ? text.split(/(?<!\\),/).map((item) => item.trim().replaceAll("\\,", ",")) : text,
        ]);
      }
      if (!EXPECTED.test(name)) return;
      const sameColumn = assert.length === 0 ? [keys[column], "__expected", "__expected1"] : [keys[column]];
      const threshold = sameColumn.filter((key) => key === keys[column] || !keys.includes(key))
        .map((key) => number(`__config:${key}:threshold`)).find((given) => given !== undefined);
      try {
        assert.push({ ...parseCell(text), ...(threshold !== undefined && { threshold }) });
      } catch (error) {
        writtenAt(row, null, column).fail(messageOf(error));
      }
    });
    return writtenAt(row, {
      vars: Object.fromEntries(vars),
      metadata: Object.fromEntries(metadata),
      assert,
      description: cell("__description"),
      providerOutput: cell("__provideroutput"),
      threshold: number("__threshold"),
      options: { prefix: cell("__prefix"), suffix: cell("__suffix") },
    });
  });
}
