import { resultsByCase } from "./case_results.ts";
import type { Run } from "../base/model/run.ts";
import { DEFAULT_CONFIRM, weighFall } from "./evidence.ts";
import { DEFAULT_ALPHA } from "./statistics.ts";

/** How well a run can protect a noisy suite once it is a stored baseline. */
export interface Protection {
  repeats: number;
  /** The cases that both passed and failed in it. */
  flaky: number;
  /** A case that always passed is caught if, after all its further samples, its pass rate is at most this. */
  catches: number;
  /** The same for a run with more repeats. */
  better: { repeats: number; catches: number };
}

export function protectionOf(run: Run): Protection {
  const { repeats, confirm = DEFAULT_CONFIRM } = run.header;
  const flaky =
    resultsByCase(run).values().filter(({ passed, total }) => passed > 0 && passed < total).toArray().length;
  const more = repeats < 5 ? 5 : 2 * repeats;
  const catches = (samples: number) => highestRateCaught(samples, confirm, run.cases.length);
  return { repeats, flaky, catches: catches(repeats), better: { repeats: more, catches: catches(more) } };
}

function highestRateCaught(repeats: number, confirm: number, cases: number): number {
  const standard = { alpha: DEFAULT_ALPHA, cases, sampling: { confirm, live_baseline: false, cases, shards: 1 } };
  const baseline = { planned: repeats, values: Array(repeats).fill(true) };
  const samples = 1 + confirm;
  const isCaught = (passed: number) => {
    const candidate = { planned: 1, values: Array.from({ length: samples }, (_, i) => i < passed) };
    return weighFall({ case_id: "", baseline, candidate }, standard).holds;
  };
  let passed = 0;
  while (isCaught(passed + 1)) passed++;
  return passed / samples;
}
