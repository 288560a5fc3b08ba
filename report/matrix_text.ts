import { table } from "../base/text.ts";
import type { Matrix, MatrixCell } from "../change/types.ts";

/** A row for each slice and a column for each target, then the conclusion. */
export function renderMatrixText({ targets, rows, conclusion }: Matrix): string {
  const head = ["slice", ...targets.map(({ label }) => label)];
  return `${table([head, ...rows.map(({ id, cells }) => [id, ...cells.map(cellText)])])}\n\n${conclusion}`;
}

function cellText({ passed, total, missing }: MatrixCell): string {
  return `${passed}/${total}${missing ? ` (${missing} missing)` : ""}`;
}
