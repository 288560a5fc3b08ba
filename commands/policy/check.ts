import { command } from "../../base/cli/command.ts";
import { count } from "../../base/model/text.ts";
import { checkPolicies } from "../../workflow/check_policies.ts";
import { GATE_FLAGS, gateOptions } from "../_policy_flags.ts";

export default command({
  args: ["[FILE_OR_PACK...]"],
  details: "With no argument, checks the suite's policy.",
  flags: GATE_FLAGS,
  async run({ args, flags, warn }) {
    const policies = await checkPolicies((args.length > 0 ? args : [undefined]).map((it) => gateOptions(flags, it)));
    for (const warning of new Set(policies.flatMap(({ warnings }) => warnings))) warn(warning);
    return {
      json: { valid: true, policies: policies.map(({ warnings: _, ...policy }) => policy) },
      text: () => policies.map(({ file, rules }) => `${file} is valid: ${count(rules, "active rule")}`).join("\n"),
    };
  },
});
