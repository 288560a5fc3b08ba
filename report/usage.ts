import type { Outcome } from "../base/model/outcome.ts";
import type { Run } from "../base/model/run.ts";
import { count, dollars, grouped } from "../base/model/text.ts";
import type { Change, Tally } from "../change/types.ts";
import type { Review } from "./types.ts";

const NOT_RECORDED = "not recorded";

/** A sum over the samples that reported the figure. */
interface Total {
  sum: number;
  reported: number;
  samples: number;
}

type Read = (outcome: Outcome) => number | undefined;

/** What each sample of a case counts for, by the case's id. */
type Weights = Map<string, number>;

const tokens: Read = ({ usage }) =>
  usage?.input_tokens === undefined || usage.output_tokens === undefined
    ? undefined
    : usage.input_tokens + usage.output_tokens;
const cost: Read = ({ usage }) => usage?.cost_usd;
const graderCost: Read = ({ grader_usage }) => grader_usage?.cost_usd;

const whole = (amount: number): string => grouped(Math.round(amount));
export const duration = (ms: number): string => ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

/** A figure of both sides, as text. */
interface UsageRow {
  name: string;
  sides: string[];
}

/** What one run used, by name. A figure that is missing, or that only some samples reported, says so. */
export function runUsage(run: Run, weights?: Weights): [string, string][] {
  const rows: [string, string][] = [
    ["Tokens", describe(total(run, tokens, weights), whole)],
    ["Cost", describe(total(run, cost, weights), dollars)],
  ];
  const outcomes = run.outcomes.filter((outcome) => outcome.grader_usage);
  if (outcomes.length) rows.push(["Grader cost", describe(total({ ...run, outcomes }, graderCost, weights), dollars)]);
  return rows;
}

function spending({ decision: { change }, runs }: Review): UsageRow[] {
  if (!runs) return [tallied(change, "Tokens", "tokens", whole), tallied(change, "Cost", "cost_usd", dollars)];
  const sides = [new Map(runUsage(runs.baseline, baselineWeights(runs))), new Map(runUsage(runs.candidate))];
  const names = new Set(sides.flatMap((side) => [...side.keys()]));
  return Array.from(names, (name) => ({ name, sides: sides.map((side) => side.get(name) ?? NOT_RECORDED) }));
}

/** Brings each case that the baseline sampled more or less often to the candidate's number of samples. */
function baselineWeights({ baseline, candidate }: { baseline: Run; candidate: Run }): Weights {
  const weights: Weights = new Map();
  const { cases } = candidate;
  if (baseline.cases.every(({ id, samples }, i) => id === cases[i]?.id && samples === cases[i].samples)) return weights;
  const wanted = new Map(cases.map(({ id, samples }) => [id, samples]));
  for (const { id, samples } of baseline.cases) {
    const weight = wanted.has(id) ? wanted.get(id)! / samples : candidate.header.repeats / baseline.header.repeats;
    if (weight !== 1) weights.set(id, weight);
  }
  return weights;
}

/** Says so where the baseline's tokens and cost are not what it spent. */
export function scalingNote({ decision: { change }, runs }: Review): string | undefined {
  const scaled = runs
    ? baselineWeights(runs).size > 0
    : change.changed.includes("repeats") || change.baseline.repeats !== change.candidate.repeats;
  return scaled ? "scaled to the candidate's number of samples" : undefined;
}

function tallied({ summary }: Change, name: string, key: keyof Tally, show: typeof whole): UsageRow {
  const values = [summary.baseline[key], summary.candidate[key]];
  return { name, sides: values.map((value) => value === undefined ? NOT_RECORDED : show(value)) };
}

/** Tokens, cost and latency of both sides. */
export function usageRows(review: Review): UsageRow[] {
  return [
    ...spending(review),
    tallied(review.decision.change, "Median latency", "latency_p50_ms", duration),
    tallied(review.decision.change, "95th percentile latency", "latency_p95_ms", duration),
  ];
}

/** Tokens and cost in one line. */
export function usageLine(review: Review): string {
  const rows = spending(review);
  const missing = ({ sides }: UsageRow) => sides.every((side) => side === NOT_RECORDED);
  const figures = rows.map((row) => `${row.name.toLowerCase()} ${missing(row) ? NOT_RECORDED : row.sides.join(" → ")}`);
  const note = rows.some(({ sides }) => sides[0] !== NOT_RECORDED) && scalingNote(review);
  const line = rows.every(missing) ? NOT_RECORDED : `${figures.join(", ")}${note ? ` (baseline ${note})` : ""}`;
  const projected = projection(review);
  return projected ? `${line}. ${projected.name}: ${projected.sides.join(" → ")}` : line;
}

/** The mean cost of a sample, times `projected_calls`. */
export function projection({ decision: { change: { summary } }, runs, projected_calls }: Review): UsageRow | undefined {
  if (projected_calls === undefined) return undefined;
  // A change document gives both costs for the candidate's number of samples.
  const samples = summary.candidate.total + summary.candidate.errors;
  const sides = (["baseline", "candidate"] as const).map((side) => {
    const { cost_usd } = summary[side];
    const spent = runs
      ? total(runs[side], cost)
      : { sum: cost_usd ?? 0, reported: cost_usd === undefined ? 0 : samples, samples };
    return describe({ ...spent, sum: spent.sum / spent.reported * projected_calls }, dollars);
  });
  return { name: `Scenario estimate for ${count(projected_calls, "call")}`, sides };
}

function total(run: Run, read: Read, weights?: Weights): Total {
  const result = { sum: 0, reported: 0, samples: 0 };
  for (const outcome of run.outcomes) {
    if (outcome.confirming) continue;
    const value = read(outcome);
    result.samples++;
    if (value === undefined) continue;
    result.sum += value * (weights?.get(outcome.case_id) ?? 1);
    result.reported++;
  }
  return result;
}

function describe({ sum, reported, samples }: Total, show: typeof whole): string {
  if (reported === 0) return NOT_RECORDED;
  return reported < samples ? `${show(sum)} (partial: ${reported} of ${samples} samples)` : show(sum);
}
