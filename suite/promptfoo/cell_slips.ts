import { ASSERTION_KINDS } from "../../assertions/kinds.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import { nearest } from "../../base/model/nearest.ts";
import type { Table } from "../read_table.ts";
import { EXPECTED, parseCell, SHORT_TYPES } from "./csv_cells.ts";

/** A word before a colon, or a hyphenated one alone. */
const TYPE_LIKE = /^(?:((?:not )?[a-z][a-z_-]{2,30}) *(?:\([\d.]+\))? *:|([a-z]+[_-][a-z_-]{2,30})$)/i;

/** With more first words than this, a column holds answers and not types. */
const MOST_WORDS = 200;

/** As in promptfoo, a cell whose type is unknown is the exact answer. This warns of each word that is nearly a type. */
export function cellSlips({ header, rows, locate }: Table): Diagnostic[] {
  const kinds = Object.keys(ASSERTION_KINDS).map((name) => name.replaceAll("_", "-"));
  const types = [...kinds, ...kinds.map((name) => `not-${name}`), ...SHORT_TYPES.keys()];
  const seen = new Set<string>();
  const slips: Diagnostic[] = [];
  header.cells.forEach((name, column) => {
    for (const row of EXPECTED.test(name) ? rows : []) {
      const cell = row.cells[column].trim();
      const [start, before, alone] = TYPE_LIKE.exec(cell) ?? [];
      if (!start || seen.has(start) || seen.size === MOST_WORDS) continue;
      seen.add(start);
      const meant = parseCell(start).value === start && nearest(before ?? alone, types);
      if (!meant) continue;
      slips.push({
        ...locate(row, column),
        message: `"${start}" is no assertion type, so the output must equal this whole cell`,
        help: `did you mean "${meant}${before ? ":" : ""}"? For that exact answer, start the cell with "equals:"`,
      });
    }
  });
  return slips;
}
