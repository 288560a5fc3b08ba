import type { CaseResults } from "./case_results.ts";
import { plannedValues } from "./group_evidence.ts";
import { caseScores, scoreChanges, scoresAcross } from "./scores.ts";
import type { MatrixCell, Tally } from "./types.ts";

/** What one target has over the others that share its pass rate. */
export interface Edge {
  column: number;
  reason: string;
}

/** What targets are compared on, in order, and the least difference that counts. */
const MEASURES: { reason: string; of(cell: MatrixCell): number | undefined; least: number }[] = [
  { reason: "costs least", of: (cell) => perSample(cell, cell.cost_usd), least: 0 },
  { reason: "uses the fewest tokens", of: (cell) => perSample(cell, cell.tokens), least: 0 },
  { reason: "answers fastest", of: (cell) => cell.latency_p50_ms, least: 250 },
];

/** A smaller saving may well be chance. */
const CLEAR_SAVING = 0.1;

/** A total of a tally, for one sample. */
export function perSample({ total, errors }: Tally, amount: number | undefined): number | undefined {
  return amount === undefined ? undefined : amount / (total + errors);
}

/**
 * The best of the `tied` columns. A score that is higher beyond chance comes first, and then cost and speed. `lines` has
 * each case under each target.
 */
export function breakTie(lines: CaseResults[][], cells: MatrixCell[], tied: number[], alpha: number): Edge | undefined {
  const unbeaten = tied.filter((column) =>
    !tied.some((rival) => rival !== column && outscores(lines, rival, column, alpha))
  );
  if (unbeaten.length === 1) return { column: unbeaten[0], reason: "scores highest" };
  return unbeaten.length > 1 ? cheapest(cells, unbeaten) : undefined;
}

/** Whether some score is higher in column `a` than in `b`, beyond chance. */
function outscores(lines: CaseResults[][], a: number, b: number, alpha: number): boolean {
  const pairs = lines.map((line) => ({ id: line[a].definition.id, baseline: line[a], candidate: line[b] }));
  const byName = scoresAcross(pairs.map(caseScores(pairs)));
  const planned = Array.from(byName, ([name, cases]) => [name, cases.map(plannedValues)] as const);
  return Object.values(scoreChanges(planned)).some(({ p_value }) => p_value * byName.size < alpha);
}

function cheapest(cells: MatrixCell[], tied: number[]): Edge | undefined {
  for (const { reason, of, least } of MEASURES) {
    const amounts = tied.flatMap((column) => of(cells[column]) ?? []);
    if (amounts.length < tied.length) continue;
    const [lowest, next] = amounts.toSorted((a, b) => a - b);
    if (next - lowest > Math.max(least, CLEAR_SAVING * next)) return { column: tied[amounts.indexOf(lowest)], reason };
  }
}
