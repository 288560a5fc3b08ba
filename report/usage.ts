import type { Outcome, Run } from "../base/run.ts";
import { count } from "../base/text.ts";
import type { Review } from "./types.ts";

export const NOT_RECORDED = "not recorded";

/** A sum over the samples that reported the figure. */
interface Total {
  sum: number;
  reported: number;
  samples: number;
}

type Read = (outcome: Outcome) => number | undefined;

const tokens: Read = ({ usage }) =>
  (usage?.input_tokens ?? usage?.output_tokens) === undefined
    ? undefined
    : (usage!.input_tokens ?? 0) + (usage!.output_tokens ?? 0);
const cost: Read = ({ usage }) => usage?.cost_usd;

export const whole = (amount: number): string => count(Math.round(amount), "").split(" ")[0];
export const dollars = (amount: number): string =>
  `$${amount >= 1000 ? whole(amount) : amount >= 1 ? amount.toFixed(2) : Number(amount.toPrecision(3))}`;
export const duration = (ms: number): string => ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

/** A figure of both sides, as text. */
export interface UsageRow {
  name: string;
  sides: string[];
}

/** Tokens, cost and latency. A figure that is missing, or that only some samples reported, says so. */
export function usageRows({ decision: { change: { summary } }, runs }: Review): UsageRow[] {
  const tallied = (key: "tokens" | "cost_usd" | "latency_p50_ms" | "latency_p95_ms", show: typeof whole) =>
    [summary.baseline[key], summary.candidate[key]].map((value) => value === undefined ? NOT_RECORDED : show(value));
  const summed = (read: Read, show: typeof whole) =>
    runs && [runs.baseline, runs.candidate].map((run) => describe(total(run, read), show));
  return [
    { name: "Tokens", sides: summed(tokens, whole) ?? tallied("tokens", whole) },
    { name: "Cost", sides: summed(cost, dollars) ?? tallied("cost_usd", dollars) },
    { name: "Median latency", sides: tallied("latency_p50_ms", duration) },
    { name: "95th percentile latency", sides: tallied("latency_p95_ms", duration) },
  ];
}

/** Tokens and cost in one line. */
export function usageLine(review: Review): string {
  const rows = usageRows(review).slice(0, 2).map(({ name, sides }) => ({
    name: name.toLowerCase(),
    text: sides.every((side) => side === NOT_RECORDED) ? NOT_RECORDED : sides.join(" → "),
  }));
  const line = rows.every((row) => row.text === NOT_RECORDED)
    ? NOT_RECORDED
    : rows.map(({ name, text }) => `${name} ${text}`).join(", ");
  const projected = projection(review);
  return projected ? `${line}. ${projected.name}: ${projected.sides.join(" → ")}` : line;
}

/** The mean cost of a sample, times `projected_calls`. */
export function projection({ decision: { change: { summary } }, runs, projected_calls }: Review): UsageRow | undefined {
  if (projected_calls === undefined) return undefined;
  const sides = (["baseline", "candidate"] as const).map((side) => {
    const { cost_usd, total: samples } = summary[side];
    const spent = runs
      ? total(runs[side], cost)
      : { sum: cost_usd ?? 0, reported: cost_usd === undefined ? 0 : samples, samples };
    return describe({ ...spent, sum: spent.sum / spent.reported * projected_calls }, dollars);
  });
  return { name: `Scenario estimate for ${count(projected_calls, "call")}`, sides };
}

function total(run: Run, read: Read): Total {
  const result = { sum: 0, reported: 0, samples: 0 };
  for (const outcome of run.outcomes) {
    if (outcome.confirming) continue;
    const value = read(outcome);
    result.samples++;
    if (value === undefined) continue;
    result.sum += value;
    result.reported++;
  }
  return result;
}

function describe({ sum, reported, samples }: Total, show: typeof whole): string {
  if (reported === 0) return NOT_RECORDED;
  return reported < samples ? `${show(sum)} (partial: ${reported} of ${samples} samples)` : show(sum);
}
