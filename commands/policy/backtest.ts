import { command } from "../../base/command.ts";
import { count, table } from "../../base/text.ts";
import { backtestPolicy } from "../../workflow/backtest_policy.ts";
import { STORE_FLAG } from "../_flags.ts";
import { GATE_FLAGS, gateOptions } from "../_policy_flags.ts";

export default command({
  args: ["[FILE_OR_PACK]"],
  details: "With no argument, uses the suite's policy. It exits 0 whatever flips.",
  flags: { ...GATE_FLAGS, ...STORE_FLAG, last: { type: "count", min: 1, help: "Only the newest N checks" } },
  async run({ args: [name], flags }) {
    const { checks, flips } = await backtestPolicy({
      ...gateOptions(flags, name),
      store: flags.store,
      last: flags.last,
    });
    const rows = flips.map((
      { id, target, commit, was, now, blocked_by, doubts },
    ) => [id, target, commit?.slice(0, 8), was, now, blocked_by.join(", ") || doubts[0]]);
    const listing = flips.length > 0
      ? `${table([["CHECK", "TARGET", "COMMIT", "WAS", "NOW", "WHY"], ...rows])}\n\n`
      : "";
    return {
      json: { checks, flips },
      text: () => `${listing}${count(checks, "check")} judged again: ${count(flips.length, "verdict")} would change`,
    };
  },
});
