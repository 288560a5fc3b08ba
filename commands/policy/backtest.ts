import { command } from "../../base/cli/command.ts";
import { clip, count, shortCommit, table } from "../../base/model/text.ts";
import { backtestPolicy, type Flip } from "../../workflow/backtest_policy.ts";
import { STORE_FLAG } from "../_flags.ts";
import { GATE_FLAGS, gateOptions } from "../_policy_flags.ts";

export default command({
  args: ["[FILE_OR_PACK]"],
  details: "With no argument, uses the suite's policy. It exits 0 whatever flips.",
  flags: { ...GATE_FLAGS, ...STORE_FLAG, last: { type: "count", min: 1, help: "Only the newest N checks" } },
  async run({ args: [name], flags }) {
    const { checks, flips } = await backtestPolicy({ ...gateOptions(flags, name), store: flags.store }, flags.last);
    const rows = flips.map((flip) => [flip.id, flip.target, shortCommit(flip.commit), flip.was, flip.now, why(flip)]);
    const listing = flips.length > 0
      ? `${table([["CHECK", "TARGET", "COMMIT", "WAS", "NOW", "WHY"], ...rows])}\n\n`
      : "";
    return {
      json: { checks, flips },
      text: () => `${listing}${count(checks, "check")} judged again: ${count(flips.length, "verdict")} would change`,
    };
  },
});

function why({ blocked_by, doubts, waived_by }: Flip): string {
  const waivers = waived_by.map(({ rule, reason }) => `${rule} is waived (${clip(reason, 60)})`);
  return blocked_by.join(", ") || doubts[0] || waivers.join(", ") || "no rule blocks it";
}
