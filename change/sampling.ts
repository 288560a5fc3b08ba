import type { Run, RunHeader } from "../base/model/run.ts";
import { DEFAULT_CONFIRM, type Standard } from "./evidence.ts";
import { isPopulation } from "./population.ts";

/** The standard of evidence for a candidate. Its header says whether the check that made it could sample further. */
export function standardFor(baseline: Run, candidate: Run, pairs: { id: string }[], alpha: number): Standard {
  if (isPopulation(candidate.header)) return { alpha, cases: questionsOfPopulation(candidate), population: true };
  const { resampled, resampled_against, confirm, shard, left_out = [] } = candidate.header;
  const own = new Set(pairs.map(({ id }) => id)).size;
  // Whoever gets every answer from the cache wants no calls, unless they asked for further samples by number.
  const isCached = confirm === undefined && candidate.outcomes.every(({ reused }) => reused);
  // Beside any other baseline nobody would take the rounds, so no test should pay for them.
  const isSameCheck = [undefined, baseline.header.id, liveName(baseline.header)].includes(resampled_against);
  if (!resampled || isCached || !isSameCheck) return { alpha, cases: own };
  // The shards of a suite share one `alpha`, so that splitting it raises no more false alarms.
  const cases = own + (shard ? left_out.length : 0);
  const sampling = {
    confirm: confirm ?? DEFAULT_CONFIRM,
    live_baseline: resampled === "both",
    cases,
    shards: shard?.count ?? 1,
  };
  return { alpha, cases, sampling };
}

/** Names the live baseline of a check. Its id would not do, since merging shards gives a new one. */
export function liveName({ target, provenance }: Pick<RunHeader, "target" | "provenance">): string {
  return `${target.label}@${provenance.against ?? ""}`;
}

/** The rate of each tool and each prohibition is tested, and may move either way. */
function questionsOfPopulation({ cases, outcomes }: Run): number {
  const tools = new Set(outcomes.flatMap(({ calls = [] }) => calls.map(({ tool }) => tool)));
  const prohibitions = cases.flatMap(({ assertions }) => assertions.filter(({ prohibition }) => prohibition));
  return 2 * Math.max(1, tools.size + prohibitions.length);
}
