import { table } from "../base/model/text.ts";
import type { Matrix, MatrixCell } from "../change/types.ts";
import { matrixFigures } from "./matrix_figures.ts";

/** A row for each slice and a column for each target, then scores and usage over all cases, then the conclusion. */
export function renderMatrixText(matrix: Matrix & { slice_hints?: string[] }): string {
  const { targets, rows, conclusion, slice_hints = [] } = matrix;
  const head = ["slice", ...targets.map(({ label }) => label)];
  const lines = [head, ...rows.map(({ id, cells }) => [id, ...cells.map(cellText)]), ...matrixFigures(matrix)];
  const flags = slice_hints.map((key) => `--slice ${/\s/.test(key) ? JSON.stringify(key) : key}`).join(" or ");
  const hint = flags && `\nA total can hide a group of cases that got worse: try ${flags}.`;
  return `${table(lines)}\n\n${conclusion}${hint}`;
}

function cellText({ passed, total, missing }: MatrixCell): string {
  return `${passed}/${total}${missing ? ` (${missing} missing)` : ""}`;
}
