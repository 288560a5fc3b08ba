import type { Json } from "../base/model/json.ts";
import { compareRuns } from "../change/compare_runs.ts";
import type { Change } from "../change/types.ts";
import { comparable, requireSameProject } from "../gate/judge_runs.ts";
import { loadGate } from "../gate/open_gate.ts";
import { readChange } from "../gate/read_change.ts";
import { openStore } from "../store/store.ts";
import type { ReviewOptions } from "./review_runs.ts";

/**
 * The value of a CEL expression on real runs, with the ids of those runs. `on` is two REFs or one saved change
 * document. Empty, it means the newest stored check, or else `previous` and `latest`.
 */
export async function evalExpression(
  expression: string,
  on: string[] = [],
  options: ReviewOptions = {},
): Promise<{ value: Json; baseline: string; candidate: string }> {
  const gate = await loadGate(options);
  const change = await findChange(on, options.store);
  const now = new Date();
  // Under `policyRef`, rules see the commit's tool effects, and the decision holds the document that they saw.
  const value = await gate.policy.query(expression, gate.commit ? gate.judge(change, now).change : change, now);
  return { value, baseline: change.baseline.run_id, candidate: change.candidate.run_id };
}

async function findChange(on: string[], storeDir?: string): Promise<Change> {
  if (on.length === 1) return readChange(on[0]);
  const store = openStore(storeDir);
  const [newest] = on.length === 0 ? store.checks<Change>() : [];
  if (newest) return newest.change;
  const [before, after] = (on.length === 0 ? ["previous", "latest"] : on).map((ref) => store.resolve(ref));
  requireSameProject(before.header.project, after.header.project);
  const { baseline, candidate } = await comparable(before, after);
  return compareRuns(baseline, candidate);
}
