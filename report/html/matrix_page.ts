import { clip, count } from "../../base/model/text.ts";
import type { Matrix, MatrixCell } from "../../change/types.ts";
import { type Content, h } from "../markup.ts";
import { matrixFigures } from "../matrix_figures.ts";
import { fraction } from "../wording.ts";
import { badge, grid, leftOut, page } from "./page.ts";

const MAX_CELLS = 20_000;

/** Every target against every slice, as one HTML file that uses no network. */
export function renderMatrixPage(matrix: Matrix): string {
  const { project, targets, rows } = matrix;
  const header = h`<h1>${project}: ${count(targets.length, "target")} on ${count(rows[0].cases, "case")}</h1>`;
  return page(`Matrix: ${project} · driftgate`, header, [{ id: "matrix", title: "Matrix", body: matrixTable(matrix) }]);
}

export function matrixTable(matrix: Matrix): Content {
  const { targets, rows, winner, conclusion } = matrix;
  const limit = Math.ceil(MAX_CELLS / targets.length);
  const columns = targets.map(({ label, models }) =>
    h`<b>${clip(label, 120)}</b> ${label === winner && badge("good", "highest")}<br>${clip(models.join(", "), 80)}`
  );
  const lines = rows.slice(0, limit).map((
    { id, cells },
  ) => [id === "all" ? "All cases" : clip(id, 120), ...cells.map(cell)]);
  return [
    h`<p>${conclusion}</p>`,
    grid(["Slice", ...columns], [...lines, ...matrixFigures(matrix)]),
    leftOut(rows, limit, "slice"),
  ];
}

function cell(tally: MatrixCell): Content {
  const { pass_rate, missing } = tally;
  return h`${fraction(tally)} ${missing > 0 && badge("warn", `${missing} missing`)}${
    pass_rate !== undefined && h`<div class="bar"><i style="width:${Math.round(100 * pass_rate)}%"></i></div>`
  }`;
}
