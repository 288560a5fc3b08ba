import type { Outcome } from "../base/model/outcome.ts";
import type { Usage } from "../base/model/sample.ts";
import type { CaseResults } from "./case_results.ts";
import type { Tally } from "./types.ts";

/** A total over the samples that recorded the figure. */
type Sum = Required<Tally>["partial_tokens"];

/** What a grader or a simulated user cost, apart from the target, and in how many samples it was `asked`. */
type HelperCost = Sum & { asked: number };

/**
 * Counts the planned samples of some cases. A total is given only when every one of them recorded its part. With
 * `asOftenAs`, each case's tokens and cost are for as many samples as its counterpart there takes, so that they compare.
 */
export function tally(cases: CaseResults[], asOftenAs: CaseResults[] = cases): Tally {
  const counts: Tally = { passed: 0, total: 0, errors: 0 };
  const latencies: number[] = [];
  const tokens = emptySum();
  const cost = emptySum();
  const grader = emptyHelperCost();
  const simulator = emptyHelperCost();
  for (let i = 0; i < cases.length; i++) {
    const { passed, total, planned, definition } = cases[i];
    counts.passed += passed;
    counts.total += total;
    counts.errors += planned.length - total;
    const scale = asOftenAs[i].definition.samples / definition.samples;
    for (const outcome of planned) {
      add(tokens, tokensOf(outcome), scale);
      add(cost, outcome.usage?.cost_usd, scale);
      addHelperCost(grader, outcome.grader_usage, scale);
      addHelperCost(simulator, outcome.simulator_usage, scale);
      if (outcome.latency_ms !== undefined && outcome.passed !== undefined) latencies.push(outcome.latency_ms);
    }
  }
  if (counts.total > 0) counts.pass_rate = counts.passed / counts.total;

  const isWhole = ({ samples }: Sum) => samples === counts.total + counts.errors && cases.every((one) => one.complete);
  if (tokens.samples > 0) {
    if (isWhole(tokens)) counts.tokens = Math.round(tokens.sum);
    else counts.partial_tokens = tokens;
  }
  if (cost.samples > 0) {
    if (isWhole(cost)) counts.cost_usd = roundCost(cost.sum);
    else counts.partial_cost_usd = { ...cost, sum: roundCost(cost.sum) };
  }
  if (isKnown(grader)) counts.grader_cost_usd = roundCost(grader.sum);
  if (isKnown(simulator)) counts.simulator_cost_usd = roundCost(simulator.sum);

  if (latencies.length > 0) {
    counts.latency_p50_ms = percentile(latencies, 50);
    counts.latency_p95_ms = percentile(latencies, 95);
  }
  return counts;
}

/** Like `tally`, from the cases' own tallies, for a document whose samples are gone. Latencies are approximate. */
export function sumTallies(cases: Tally[], asOftenAs: Tally[] = cases): Tally {
  const samples = ({ total, errors }: Tally) => total + errors;
  const sum = (name: "passed" | "total" | "errors") => cases.reduce((total, one) => total + one[name], 0);
  const counts: Tally = { passed: sum("passed"), total: sum("total"), errors: sum("errors") };
  if (counts.total > 0) counts.pass_rate = counts.passed / counts.total;
  for (const [name, round] of [["tokens", Math.round], ["cost_usd", roundCost]] as const) {
    const spent = emptySum();
    cases.forEach((one, i) => add(spent, one[name], samples(asOftenAs[i]) / samples(one)));
    if (spent.samples === cases.length) counts[name] = round(spent.sum);
  }
  for (const [name, percent] of [["latency_p50_ms", 50], ["latency_p95_ms", 95]] as const) {
    const latencies = cases.flatMap((one) => one[name] ?? []);
    if (latencies.length > 0) counts[name] = percentile(latencies, percent);
  }
  return counts;
}

function percentile(values: number[], percent: number): number {
  return values.sort((a, b) => a - b)[Math.ceil(values.length * percent / 100) - 1];
}

function emptySum(): Sum {
  return { sum: 0, samples: 0 };
}

function add(total: Sum, amount: number | undefined, scale: number): void {
  if (amount === undefined) return;
  total.sum += amount * scale;
  total.samples++;
}

function emptyHelperCost(): HelperCost {
  return { sum: 0, samples: 0, asked: 0 };
}

function addHelperCost(total: HelperCost, usage: Usage | undefined, scale: number): void {
  if (!usage) return;
  add(total, usage.cost_usd, scale);
  total.asked++;
}

function isKnown({ samples, asked }: HelperCost): boolean {
  return asked > 0 && samples === asked;
}

function tokensOf({ usage }: Outcome): number | undefined {
  if (usage?.input_tokens === undefined || usage.output_tokens === undefined) return undefined;
  return usage.input_tokens + usage.output_tokens;
}

/** So that equal costs compare as equal, however they were added up. */
function roundCost(dollars: number): number {
  return Math.round(dollars * 1e12) / 1e12;
}
