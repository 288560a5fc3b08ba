import { table } from "../base/model/text.ts";
import type { Matrix, MatrixCell } from "../change/types.ts";

/** A row for each slice and a column for each target, then the conclusion. */
export function renderMatrixText(
  { targets, rows, conclusion, slice_hints = [] }: Matrix & { slice_hints?: string[] },
): string {
  const head = ["slice", ...targets.map(({ label }) => label)];
  const flags = slice_hints.map((key) => `--slice ${/\s/.test(key) ? JSON.stringify(key) : key}`).join(" or ");
  const hint = flags && `\nA total can hide a group of cases that got worse: try ${flags}.`;
  return `${table([head, ...rows.map(({ id, cells }) => [id, ...cells.map(cellText)])])}\n\n${conclusion}${hint}`;
}

function cellText({ passed, total, missing }: MatrixCell): string {
  return `${passed}/${total}${missing ? ` (${missing} missing)` : ""}`;
}
