import type { CaseResults } from "./case_results.ts";
import type { Tally } from "./types.ts";

/**
 * Counts the planned samples of some cases. A total is given only when every one of them recorded its part. With
 * `asOftenAs`, each case's tokens and cost are for as many samples as its counterpart there takes, so that they compare.
 */
export function tally(cases: CaseResults[], asOftenAs?: CaseResults[]): Tally {
  return tallyInto({ passed: 0, total: 0, errors: 0 }, cases, asOftenAs);
}

/** Like `tally`, in an object whose counts start at zero. */
export function tallyInto<T extends Tally>(counts: T, cases: CaseResults[], asOftenAs: CaseResults[] = cases): T {
  const latencies: number[] = [];
  // One unknown part makes a sum NaN.
  let tokens = 0;
  let cost = 0;
  for (let i = 0; i < cases.length; i++) {
    const { passed, total, planned, complete, definition } = cases[i];
    const scale = asOftenAs[i].definition.samples / definition.samples;
    counts.passed += passed;
    counts.total += total;
    counts.errors += planned.length - total;
    if (!complete) tokens = cost = NaN;
    for (const { usage, latency_ms, passed } of planned) {
      tokens += scale * ((usage?.input_tokens ?? NaN) + (usage?.output_tokens ?? NaN));
      cost += scale * (usage?.cost_usd ?? NaN);
      if (latency_ms !== undefined && passed !== undefined) latencies.push(latency_ms);
    }
  }
  if (counts.total + counts.errors === 0) return counts;
  if (counts.total > 0) counts.pass_rate = counts.passed / counts.total;
  if (!Number.isNaN(tokens)) counts.tokens = Math.round(tokens);
  // Rounded so that equal costs compare as equal however they were added up.
  if (!Number.isNaN(cost)) counts.cost_usd = Math.round(cost * 1e12) / 1e12;
  if (latencies.length > 0) {
    const sorted = latencies.length > 1 ? new Float64Array(latencies).sort() : latencies;
    counts.latency_p50_ms = sorted[Math.ceil(sorted.length / 2) - 1];
    counts.latency_p95_ms = sorted[Math.ceil(sorted.length * 95 / 100) - 1];
  }
  return counts;
}
