import { count, dollars, grouped } from "../base/model/text.ts";
import type { Change, Tally } from "../change/types.ts";
import type { Review } from "./types.ts";

const NOT_RECORDED = "not recorded";

const whole = (amount: number): string => grouped(Math.round(amount));
export const duration = (ms: number): string => ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

/** One figure of each tally, as text. */
interface UsageRow {
  name: string;
  sides: string[];
}

/** Tokens and cost. A figure that is missing, or that only some samples reported, says so. */
export function spendingRows(tallies: Tally[]): UsageRow[] {
  const rows = [
    { name: "Tokens", sides: tallies.map((tally) => spent(tally, "tokens", whole)) },
    { name: "Cost", sides: tallies.map((tally) => spent(tally, "cost_usd", dollars)) },
  ];
  for (
    const [name, figure] of [["Grader cost", "grader_cost_usd"], ["Simulator cost", "simulator_cost_usd"]] as const
  ) {
    const amounts = tallies.map((one) => one[figure]);
    if (amounts.some((amount) => amount !== undefined)) rows.push(row(name, amounts, dollars));
  }
  return rows;
}

/** Tokens, cost and latency of both sides. */
export function usageRows({ summary: { baseline, candidate } }: Change): UsageRow[] {
  return [
    ...spendingRows([baseline, candidate]),
    row("Median latency", [baseline.latency_p50_ms, candidate.latency_p50_ms], duration),
    row("95th percentile latency", [baseline.latency_p95_ms, candidate.latency_p95_ms], duration),
  ];
}

/** Says so where the tokens and cost are not what the runs spent. */
export function usageNotes({ baseline: { absent }, changed, cases, summary }: Change): string[] {
  if (absent) return [];
  const samples = (tally: Tally) => tally.total + tally.errors;
  const isScaled = changed.includes("repeats") || samples(summary.baseline) !== samples(summary.candidate);
  const isOneSided = cases.some(({ baseline, candidate }) => !baseline || !candidate);
  return [
    ...isScaled ? ["baseline scaled to the candidate's number of samples"] : [],
    ...isOneSided ? ["only cases that both runs have"] : [],
  ];
}

/** Tokens and cost in one line. */
export function usageLine(review: Review): string {
  const { change } = review.decision;
  const { baseline, candidate } = change.summary;
  const rows = spendingRows(change.baseline.absent ? [candidate] : [baseline, candidate]);
  const missing = ({ sides }: UsageRow) => sides.every((side) => side === NOT_RECORDED);
  const figures = rows.map((row) => `${row.name.toLowerCase()} ${missing(row) ? NOT_RECORDED : row.sides.join(" → ")}`);
  const notes = usageNotes(change).join("; ");
  const line = rows.every(missing) ? NOT_RECORDED : `${figures.join(", ")}${notes && ` (${notes})`}`;
  const projected = projection(review);
  return projected ? `${line}. ${projected.name}: ${projected.sides.join(" → ")}` : line;
}

/** The mean cost of a sample, times `projected_calls`. */
export function projection({ decision: { change: { summary } }, projected_calls }: Review): UsageRow | undefined {
  if (projected_calls === undefined) return undefined;
  const projected = (tally: Tally): string => {
    // A change document gives both costs for the candidate's number of samples.
    const samples = summary.candidate.total + summary.candidate.errors;
    const show = (cost: number) => dollars(cost / (tally.partial_cost_usd?.samples ?? samples) * projected_calls);
    return spent(tally, "cost_usd", show);
  };
  const name = `Scenario estimate for ${count(projected_calls, "call")}`;
  return { name, sides: [summary.baseline, summary.candidate].map(projected) };
}

function row(name: string, amounts: (number | undefined)[], show: typeof whole): UsageRow {
  return { name, sides: amounts.map((amount) => amount === undefined ? NOT_RECORDED : show(amount)) };
}

function spent(tally: Tally, figure: "tokens" | "cost_usd", show: typeof whole): string {
  const [all, part] = [tally[figure], tally[`partial_${figure}`]];
  if (all !== undefined) return show(all);
  if (!part) return NOT_RECORDED;
  return `${show(part.sum)} (partial: ${part.samples} of ${tally.total + tally.errors} samples)`;
}
