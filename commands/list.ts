import { command } from "../base/cli/command.ts";
import { shortCommit, table } from "../base/model/text.ts";
import { openStore, type RunListing } from "../store/store.ts";
import { listRuns } from "../workflow/list_runs.ts";
import { ONLY_TARGET_FLAG, STORE_FLAG } from "./_flags.ts";

export default command({
  flags: { ...ONLY_TARGET_FLAG, ...STORE_FLAG },
  run({ flags }) {
    const store = openStore(flags.store);
    const promoted = Map.groupBy(store.baselines(), ({ run_id }) => run_id);
    const runs = listRuns(store, flags.target).map((run) => (
      { ...run, baselines: promoted.get(run.id)?.map(({ baseline }) => baseline) ?? [] }
    ));
    return {
      json: { runs },
      text: () => runs.length > 0 ? runTable(runs) : 'No runs yet. Start with "driftgate run".',
    };
  },
});

function runTable(runs: (RunListing & { baselines: string[] })[]): string {
  const hasBaseline = runs.some(({ baselines }) => baselines.length > 0);
  return table([
    ["Run", "Project", "Target", "Kind", "Commit", "Passed", "Failed", "Errors", hasBaseline ? "Baseline" : ""],
    ...runs.map(({ id, project, target, kind, commit, finished, passed, failed, errors, baselines }) => [
      id,
      project,
      target,
      kind,
      shortCommit(commit),
      finished ? passed : "unfinished",
      failed,
      errors,
      baselines.join(", "),
    ]),
  ]);
}
