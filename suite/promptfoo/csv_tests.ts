import type { AssertionSpec } from "../../assertions/types.ts";
import { messageOf } from "../../base/model/errors.ts";
import type { Json } from "../../base/model/json.ts";
import { suggest } from "../../base/model/nearest.ts";
import { splitList } from "../../base/model/text.ts";
import type { Problems } from "../problems.ts";
import type { Row, Table } from "../read_table.ts";
import { refuseCellSlips } from "./cell_slips.ts";
import { ConfigNode } from "./config_node.ts";
import { EXPECTED, parseCell, type PromptfooAssertion } from "./csv_cells.ts";
import { nativeSpec } from "./native_spec.ts";

const THRESHOLD_OF = /^__config:(__expected\d*):threshold$/i;
const METADATA = /^__metadata: *(.+?)(\[\])?$/i;
const OTHERS = ["__description", "__prefix", "__suffix", "__metric", "__threshold", "__providerOutput"];
const TWINS = new Map([["__expected", "__expected1"], ["__expected1", "__expected"]]);

/** The assertion that a cell like `icontains:refund` stands for. Throws, with the reason, if it cannot run. */
export function assertionOfCell(cell: string): AssertionSpec {
  return nativeSpec(parseCell(cell.trim()));
}

/** The rows of a table, as the tests that promptfoo makes of them. */
export function csvTests(table: Table, path: string, dir: string, problems: Problems): ConfigNode[] {
  const { header, rows, locate } = table;
  const placeIn = (row: Row): Place => (value, column) =>
    new ConfigNode({ file: path, value, locate: () => locate(row, column) }, dir);
  const keys = header.cells.map((name) => name.toLowerCase());
  header.cells.forEach((name, column) => {
    checkColumn(name, rows[0]?.cells[column] ?? "", placeIn(header)(null, column));
    checkThresholdColumn(name, keys, placeIn(header)(null, column));
    if (!name.startsWith("__")) problems.columns.getOrInsert(name, () => locate(header, column));
  });
  refuseCellSlips(table, problems);
  if (rows.length === 0) placeIn(header)(null).fail("the table has a header and no rows", "add a row for each test");
  return rows.map((row) => testOf(header.cells, keys, row.cells, placeIn(row)));
}

/** Puts a value at a row, or at one of its cells. */
type Place = (value: unknown, column?: number) => ConfigNode;

/** A special column that is misspelt would be a variable, and its checks would never run. */
function checkColumn(name: string, firstCell: string, node: ConfigNode): void {
  if ([EXPECTED, THRESHOLD_OF, METADATA].some((form) => form.test(name))) return;
  if (OTHERS.some((other) => other.toLowerCase() === name.toLowerCase())) return;
  const holdsAssertions = /^expected[ _]?\d*$/i.test(name) && /^[a-z-]+:/.test(firstCell) &&
    parseCell(firstCell).value !== firstCell;
  if (!holdsAssertions && !/^(__|_(expected|metadata:|threshold$))/i.test(name)) return;
  const help = suggest(name, ["__expected", "__metadata:KEY", "__config:__expected:threshold", ...OTHERS]);
  node.fail(`the column "${name}" is not one of promptfoo's`, help);
}

/** A threshold for a column that is not there would be dropped, and the assertion would run with its default. */
function checkThresholdColumn(name: string, keys: string[], node: ConfigNode): void {
  const column = THRESHOLD_OF.exec(name)?.[1].toLowerCase();
  if (column === undefined || keys.includes(column) || keys.includes(TWINS.get(column)!)) return;
  const help = suggest(column, keys.filter((key) => EXPECTED.test(key)));
  node.fail(`the column "${name}" sets the threshold of "${column}", and there is no such column`, help);
}

/** `keys` are the column `names` in lower case. */
function testOf(names: string[], keys: string[], cells: string[], place: Place): ConfigNode {
  const cell = (key: string): string | undefined => cells[keys.indexOf(key)] || undefined;
  const number = (key: string): number | undefined => {
    const text = cell(key)?.trim();
    if (!text) return undefined;
    return Number.isFinite(Number(text))
      ? Number(text)
      : place(null, keys.indexOf(key)).fail(`"${text}" is not a number`, "write it like 0.5");
  };
  const vars: [string, string][] = [];
  const metadata: [string, Json][] = [];
  const assert: PromptfooAssertion[] = [];
  cells.forEach((content, column) => {
    const name = names[column];
    if (!name.startsWith("__")) return vars.push([name, content]);
    const text = content.trim();
    if (!text) return;
    const [, key, isList] = METADATA.exec(name) ?? [];
    if (key) metadata.push([key, isList ? splitList(text) : text]);
    if (!EXPECTED.test(name)) return;
    // Alone, "__expected" and "__expected1" are the same column.
    const twin = TWINS.get(keys[column]);
    const threshold = number(`__config:${keys[column]}:threshold`) ??
      (twin && !keys.includes(twin) ? number(`__config:${twin}:threshold`) : undefined);
    try {
      assert.push({ ...parseCell(text), ...(threshold !== undefined && { threshold }) });
    } catch (error) {
      place(null, column).fail(messageOf(error));
    }
  });
  const metric = cell("__metric")?.trim();
  return place({
    vars: Object.fromEntries(vars),
    metadata: Object.fromEntries(metadata),
    assert: metric ? assert.map((one) => ({ ...one, metric })) : assert,
    description: cell("__description"),
    providerOutput: cell("__provideroutput"),
    threshold: number("__threshold"),
    options: { prefix: cell("__prefix"), suffix: cell("__suffix") },
  });
}
