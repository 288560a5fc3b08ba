import { canonicalJson } from "../base/model/json.ts";
import type { Sample } from "../base/model/sample.ts";
import type { CaseChange } from "../change/types.ts";

/**
 * The sample of each side that best shows what happened to a case: for a regression, a pass and then a failure. Among
 * equals, the one whose tools, else whose arguments, else whose answer the other side never had.
 */
export function representativeSamples(
  { status }: Pick<CaseChange, "status">,
  baseline: Sample[],
  candidate: Sample[],
): [Sample | undefined, Sample | undefined] {
  return [choose(baseline, candidate, status === "fixed"), choose(candidate, baseline, status !== "fixed")];
}

function choose(samples: Sample[], others: Sample[], worst: boolean): Sample | undefined {
  if (samples.length < 2) return samples[0];
  const seen = new Set(others.flatMap((sample) => traitsOf(sample).flat()));
  const novelty = (sample: Sample) => traitsOf(sample).map((alike) => Number(alike.some((trait) => !seen.has(trait))));
  const graded = samples.filter(({ error }) => error === undefined);
  const ranked = (graded.length > 0 ? graded : samples)
    .map((sample) => ({ sample, merits: [worst ? badness(sample) : -badness(sample), ...novelty(sample)] }))
    .sort((a, b) => b.merits.map((merit, i) => merit - a.merits[i]).find(Boolean) ?? 0);
  return ranked[0].sample;
}

function badness({ passed, checks = [] }: Sample): number {
  return Number(!passed) + checks.filter((check) => !check.passed).length;
}

/** What a sample did, in lists from the coarsest to the finest. */
function traitsOf({ trace = [], output }: Sample): string[][] {
  const calls = trace.filter(({ type }) => type === "tool");
  return [
    calls.map(({ name }) => `tool ${name}`),
    calls.map(({ name, input }) => `call ${name} ${canonicalJson(input)}`),
    [`calls ${calls.map(({ name, status }) => `${name} ${status}`)}`],
    [`answer ${output}`],
  ];
}
