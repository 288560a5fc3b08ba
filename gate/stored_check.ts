import { detailsIn } from "../change/details.ts";
import type { Change } from "../change/types.ts";
import type { Review } from "../report/types.ts";
import type { Store } from "../store/store.ts";
import type { Gate } from "./gate.ts";

/**
 * Judges a past check again. Its document holds only the details that the policy of the day read, so for one that reads
 * more, its runs are compared again, if the store still has them.
 */
export async function judgeStoredCheck(gate: Gate, store: Store, change: Change): Promise<Review> {
  const held = detailsIn(change);
  const ids = [change.baseline.run_id, change.candidate.run_id];
  const needsRuns = gate.policy.reads.some((detail) => !held.includes(detail));
  if (!needsRuns || !ids.every((id) => store.has(id))) return gate.judgeSaved(change);
  const [baseline, candidate] = ids.map((id) => store.resolve(id));
  return await gate.judgeRuns({ run: baseline }, candidate, change.removed_targets?.map(({ name }) => name));
}
