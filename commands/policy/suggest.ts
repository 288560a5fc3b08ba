import { command } from "../../base/cli/command.ts";
import { count, table } from "../../base/model/text.ts";
import { draftPolicy } from "../../workflow/draft_policy.ts";
import { STORE_FLAG } from "../_flags.ts";

export default command({
  args: ["[REF...]"],
  details: "Without a REF, it reads the latest run. Without -o, it prints the policy. It calls no model.",
  flags: {
    output: { type: "string", short: "o", value: "FILE", help: "Write the policy here, and its tests beside it" },
    ...STORE_FLAG,
  },
  run({ args, flags }) {
    const draft = draftPolicy(args, flags);
    const { policy, samples, rules, written } = draft;
    if (!written) return { json: draft, text: () => policy.trimEnd() };
    const text = () =>
      [
        `Drafted ${count(rules.length, "rule")} from ${count(samples, "passing sample")}.`,
        table([["Rule", "Samples"], ...rules.map(({ id, support }) => [id, support])]),
        `Wrote ${written.policy} and ${written.tests}.\n` +
        `Next: read the rules, run "driftgate policy test", and add "policy: ${written.policy}" to the suite.`,
      ].join("\n\n");
    return { json: draft, text };
  },
});
