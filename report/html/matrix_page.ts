import { clip, count } from "../../base/model/text.ts";
import type { Matrix, MatrixRow } from "../../change/types.ts";
import { type Content, h } from "../markup.ts";
import { matrixFigures } from "../matrix_figures.ts";
import { badge, leftOut, page } from "./page.ts";
import { STACKED_STYLES, stackedTable } from "./stacked_table.ts";

const MAX_CELLS = 20_000;

/** Every bar's track is as long as every other, whatever its column holds, so that all are on one scale. */
export const MATRIX_STYLES = `
.rate { width: 120px; height: 6px; margin-top: 4px; border-radius: 3px; background: var(--line) }
.rate i { display: block; height: 100%; border-radius: 3px; background: var(--info) }
`;

/** Every target against every slice, as one HTML file that uses no network. */
export function renderMatrixPage(matrix: Matrix): string {
  const { project, targets, rows } = matrix;
  const header = h`<h1>${project}: ${count(targets.length, "target")} on ${count(rows[0].cases, "case")}</h1>`;
  const sections = [{ id: "matrix", title: "Matrix", body: matrixTable(matrix) }];
  return page(`Matrix: ${project} · driftgate`, header, sections, "", STACKED_STYLES + MATRIX_STYLES);
}

export function matrixTable(matrix: Matrix): Content {
  const { targets, rows, winner, conclusion } = matrix;
  const limit = Math.ceil(MAX_CELLS / targets.length);
  const names = targets.map(({ label }) => clip(label, 120));
  const columns = targets.map(({ label, models }, i) =>
    h`<b>${names[i]}</b> ${label === winner && badge("good", "winner")}<br>${clip(models.join(", "), 80)}`
  );
  const lines = rows.slice(0, limit).map((row) => [row.id === "all" ? "All cases" : clip(row.id, 120), ...cells(row)]);
  return [
    h`<p>${conclusion}</p>`,
    stackedTable(["Slice", ...columns], [...lines, ...matrixFigures(matrix)], names),
    leftOut(rows, limit, "slice"),
  ];
}

function cells({ cells, best }: MatrixRow): Content[] {
  const mark = best.length > 1 ? badge("plain", "tied") : badge("good", "best");
  return cells.map(({ passed, total, pass_rate, missing }, column) =>
    h`${passed}/${total} ${best.includes(column) && mark}${missing > 0 && badge("warn", `${missing} missing`)}${
      pass_rate !== undefined && h`<div class="rate"><i style="width:${(100 * pass_rate).toFixed(1)}%"></i></div>`
    }`
  );
}
