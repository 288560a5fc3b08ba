import { command } from "../base/cli/command.ts";
import { inCi } from "../base/host/environment.ts";
import { describeRuns } from "../report/run_text.ts";
import { mergeShards } from "../store/merge_shards.ts";
import { totalsOfRun } from "../store/run_lines.ts";
import { openStore } from "../store/store.ts";
import { REF_HELP, STORE_FLAG } from "./_flags.ts";

export default command({
  args: ["REF..."],
  details: `It stores a new run, and refuses missing, repeated or mismatched shards.\n${REF_HELP}`,
  flags: STORE_FLAG,
  run({ args, flags }) {
    const store = openStore(flags.store);
    const run = mergeShards(store, args.map((ref) => store.resolve(ref)));
    const merged = { id: run.header.id, target: run.header.target.label, ...totalsOfRun(run) };
    return { code: merged.errors > 0 ? 2 : 0, json: { runs: [merged] }, text: () => describeRuns([run], inCi()) };
  },
});
