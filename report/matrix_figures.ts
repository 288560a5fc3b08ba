import { clip, dollars, grouped } from "../base/model/text.ts";
import { perSample } from "../change/tie_break.ts";
import type { Matrix, MatrixCell } from "../change/types.ts";
import { duration } from "./usage.ts";

/** A row for each score, and for cost, tokens and latency, over all cases. A row that no target recorded is left out. */
export function matrixFigures({ rows: [{ cells }] }: Matrix): string[][] {
  function row(
    name: string,
    read: (cell: MatrixCell) => number | undefined,
    show: (value: number) => string,
  ): string[][] {
    const values = cells.map(read);
    if (values.every((value) => value === undefined)) return [];
    return [[name, ...values.map((value) => value === undefined ? "unknown" : show(value))]];
  }
  const names = new Set(cells.flatMap(({ scores }) => Object.keys(scores)));
  return [
    ...[...names].sort().flatMap((name) =>
      row(`score ${clip(name, 60)}`, ({ scores }) => scores[name], (score) => score.toFixed(2))
    ),
    ...row("cost a sample", (cell) => perSample(cell, cell.cost_usd), dollars),
    ...row("tokens a sample", (cell) => perSample(cell, cell.tokens), (tokens) => grouped(Math.round(tokens))),
    ...row("median latency", (cell) => cell.latency_p50_ms, duration),
  ];
}
