import { shortCommit, table } from "../base/model/text.ts";
import type { Promotion } from "../store/baselines.ts";

export function promotionTable(promotions: Promotion[]): string {
  if (promotions.length === 0) return 'Nothing was promoted. Approve a run with "driftgate promote latest".';
  return table([
    ["Baseline", "Promoted", "Run", "Project", "Target", "Commit", "Actor", "Reason"],
    ...promotions.map(({ baseline, promoted_at, run_id, project, target, commit, actor, reason }) => [
      baseline,
      `${promoted_at.slice(0, 16).replace("T", " ")} UTC`,
      run_id,
      project,
      target,
      shortCommit(commit),
      actor,
      reason,
    ]),
  ]);
}
