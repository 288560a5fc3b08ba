import { command } from "../base/cli/command.ts";
import { DEFAULT_BASELINE } from "../store/baselines.ts";
import { openStore } from "../store/store.ts";
import { promoteRun } from "../workflow/approve.ts";
import { REF_HELP, STORE_FLAG } from "./_flags.ts";

export default command({
  args: ["REF"],
  details: `It refuses a run that is unfinished, filtered, one shard, or has errors.\n${REF_HELP}`,
  flags: {
    baseline: { type: "string", short: "b", value: "NAME", help: "The baseline's name (default: production)" },
    actor: { type: "string", value: "WHO", help: "Who approves it" },
    reason: { type: "string", value: "WHY", help: "Why, such as the pull request" },
    registry: { type: "string", value: "DIR", help: "The prompt registry (default: the one that the run read)" },
    ...STORE_FLAG,
  },
  async run({ args: [ref], flags: { store, baseline = DEFAULT_BASELINE, actor, reason, registry } }) {
    const { promotion, advice } = await promoteRun(openStore(store), ref, { baseline, actor, reason, registry });
    const next = `driftgate check${baseline === DEFAULT_BASELINE ? "" : ` --baseline ${baseline}`}`;
    return {
      json: { ...promotion, advice },
      text: () =>
        [
          `Promoted run ${promotion.run_id} (target ${promotion.target}) to baseline "${baseline}".`,
          ...advice,
          `Next: make a change, then run "${next}".`,
        ].join("\n"),
    };
  },
});
