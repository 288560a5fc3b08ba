import { ASSERTION_KINDS } from "../../assertions/kinds.ts";
import { nearest } from "../../base/model/nearest.ts";
import type { Problems } from "../problems.ts";
import type { Table } from "../read_table.ts";
import { EXPECTED, parseCell, SHORT_TYPES } from "./csv_cells.ts";

/** A word before a colon, or a hyphenated one alone. */
const TYPE_LIKE = /^(?:((?:not )?[a-z][a-z_-]{2,30}) *(?:\([\d.]+\))? *:|([a-z]+[_-][a-z_-]{2,30})$)/i;

/** With more first words than this, a column holds answers and not types. */
const MOST_WORDS = 200;

/**
 * As in promptfoo, a cell whose type is unknown is the exact answer. A word that is nearly a type is refused: its case
 * would fail on both sides, and so never block.
 */
export function refuseCellSlips({ header, rows, locate }: Table, problems: Problems): void {
  const kinds = Object.keys(ASSERTION_KINDS).map((name) => name.replaceAll("_", "-"));
  const types = [...kinds, ...kinds.map((name) => `not-${name}`), ...SHORT_TYPES.keys()];
  const seen = new Set<string>();
  header.cells.forEach((name, column) => {
    for (const row of EXPECTED.test(name) ? rows : []) {
      const cell = row.cells[column].trim();
      const [start, before, alone] = TYPE_LIKE.exec(cell) ?? [];
      if (!start || seen.has(start) || seen.size === MOST_WORDS) continue;
      seen.add(start);
      const meant = parseCell(start).value === start && nearest(before ?? alone, types);
      if (!meant) continue;
      problems.add(
        locate(row, column),
        `"${start}" is no assertion type, so the output would have to equal this whole cell`,
        `did you mean "${meant}${before ? ":" : ""}"? For that exact answer, start the cell with "equals:"`,
      );
    }
  });
}
