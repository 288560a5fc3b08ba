import { command } from "../../base/cli/command.ts";
import { openGate } from "../../gate/open_gate.ts";
import { policyYaml } from "../../policy/policy_yaml.ts";
import { GATE_FLAGS, gateOptions } from "../_policy_flags.ts";

export default command({
  args: ["[FILE_OR_PACK]"],
  details: "With no argument, shows the suite's policy. What it prints is itself a policy.",
  flags: GATE_FLAGS,
  async run({ args: [name], flags }) {
    const { policy } = await openGate(gateOptions(flags, name));
    const { files, params, variables, rules, exceptions } = policy;
    return { json: { files, params, variables, rules, exceptions }, text: () => policyYaml(policy) };
  },
});
