import type { Run } from "../base/model/run.ts";
import { DEFAULT_CONFIRM, type Standard } from "./evidence.ts";
import { isPopulation } from "./population.ts";

/** The standard of evidence for a candidate. Its header says whether the check that made it could sample further. */
export function standardFor(candidate: Run, pairs: { id: string }[], alpha: number): Standard {
  if (isPopulation(candidate.header)) return { alpha, cases: questionsOfPopulation(candidate), population: true };
  const { resampled, confirm, shard, left_out = [] } = candidate.header;
  const own = new Set(pairs.map(({ id }) => id)).size;
  // Whoever gets every answer from the cache wants no calls, unless they asked for further samples by number.
  const isCached = confirm === undefined && candidate.outcomes.every(({ reused }) => reused);
  if (!resampled || isCached) return { alpha, cases: own };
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

/** The rate of each tool and each prohibition is tested, and may move either way. */
function questionsOfPopulation({ cases, outcomes }: Run): number {
  const tools = new Set(outcomes.flatMap(({ calls = [] }) => calls.map(({ tool }) => tool)));
  const prohibitions = cases.flatMap(({ assertions }) => assertions.filter(({ prohibition }) => prohibition));
  return 2 * Math.max(1, tools.size + prohibitions.length);
}
