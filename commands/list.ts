import { command } from "../base/cli/command.ts";
import { shortCommit, table } from "../base/model/text.ts";
import { openStore } from "../store/store.ts";
import { STORE_FLAG } from "./_flags.ts";

export default command({
  flags: STORE_FLAG,
  run({ flags }) {
    const runs = openStore(flags.store).runs();
    const rows = () =>
      runs.map(({ id, project, target, kind, commit, finished, passed, failed, errors }) => [
        id,
        project,
        target,
        kind,
        shortCommit(commit),
        ...finished ? [passed, failed, errors] : ["unfinished"],
      ]);
    const head = ["Run", "Project", "Target", "Kind", "Commit", "Passed", "Failed", "Errors"];
    return {
      json: { runs },
      text: () => runs.length > 0 ? table([head, ...rows()]) : 'No runs yet. Start with "driftgate run".',
    };
  },
});
