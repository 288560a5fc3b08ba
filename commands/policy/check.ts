import { command } from "../../base/cli/command.ts";
import { type Diagnostic, InputError } from "../../base/model/errors.ts";
import { count, isPack } from "../../base/model/text.ts";
import { openGate } from "../../gate/open_gate.ts";
import { hasExpired } from "../../policy/exceptions.ts";
import { GATE_FLAGS, gateOptions } from "../_policy_flags.ts";

export default command({
  args: ["[FILE_OR_PACK...]"],
  details: "With no argument, checks the suite's policy.",
  flags: GATE_FLAGS,
  async run({ args, flags, warn }) {
    const policies: { file: string; rules: number; expired: number }[] = [];
    const problems: Diagnostic[] = [];
    const warnings: string[] = [];
    const now = new Date();
    for (const options of (args.length > 0 ? args : [undefined]).map((name) => gateOptions(flags, name))) {
      try {
        const { policy, warning } = await openGate(options);
        const { files, rules, exceptions } = policy;
        warnings.push(...warning ? [warning] : [], ...policy.warnings(now));
        policies.push({
          file: options.policy ?? files.findLast((file) => !isPack(file)) ?? files.join(" + "),
          rules: rules.filter(({ level }) => level !== "off").length,
          expired: exceptions.filter((exception) => hasExpired(exception, now)).length,
        });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.push(...error.diagnostics);
      }
    }
    if (problems.length > 0) throw new InputError(problems);
    for (const warning of new Set(warnings)) warn(warning);
    return {
      json: { valid: true, policies },
      text: () => policies.map(({ file, rules }) => `${file} is valid: ${count(rules, "active rule")}`).join("\n"),
    };
  },
});
