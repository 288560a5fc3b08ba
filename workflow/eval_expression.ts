import type { Json } from "../base/model/json.ts";
import type { Change } from "../change/types.ts";
import type { Gate } from "../gate/gate.ts";
import { openBaseline } from "../gate/open_baseline.ts";
import { openGate } from "../gate/open_gate.ts";
import { readChange } from "../gate/read_change.ts";
import { judgeStoredCheck } from "../gate/stored_check.ts";
import type { Review } from "../report/types.ts";
import { openStore, type Store } from "../store/store.ts";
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
  const gate = await openGate({ ...options, query: expression });
  const { decision: { change }, now } = await judgeNamed(gate, on, openStore(options.store));
  const value = await gate.policy.query(expression, change, now);
  return { value, baseline: change.baseline.run_id, candidate: change.candidate.run_id };
}

/** The decision holds the document as the rules see it. */
async function judgeNamed(gate: Gate, on: string[], store: Store): Promise<Review> {
  if (on.length === 1) return gate.judgeSaved(readChange(on[0]));
  const [newest] = on.length === 0 ? store.checks<Change>() : [];
  if (newest) return await judgeStoredCheck(gate, store, newest.change);
  const [baseline = "previous", candidate = "latest"] = on;
  return await gate.judgeRuns(await openBaseline(store, baseline, gate.trusted?.commit), store.resolve(candidate));
}
