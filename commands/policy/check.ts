import { command } from "../../base/command.ts";
import { type Diagnostic, InputError, placeOf } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { hasExpired } from "../../policy/exceptions.ts";
import { isPack } from "../../policy/packs.ts";
import { loadGate } from "../../workflow/load_gate.ts";
import { GATE_FLAGS, gateOptions } from "../_policy_flags.ts";

export default command({
  args: ["[FILE_OR_PACK...]"],
  details: "With no argument, checks the suite's policy.",
  flags: GATE_FLAGS,
  async run({ args, flags, warn }) {
    const policies: { file: string; rules: number; expired: number }[] = [];
    const problems: Diagnostic[] = [];
    for (const name of args.length > 0 ? args : [undefined]) {
      try {
        const { files, rules, exceptions } = (await loadGate(gateOptions(flags, name))).policy;
        const expired = exceptions.filter((exception) => hasExpired(exception, new Date()));
        for (const { source, rule, expires } of expired) {
          warn(`${placeOf(source)}the exception to "${rule}" expired on ${expires}`);
        }
        const active = rules.filter(({ level }) => level !== "off");
        policies.push({
          file: name ?? files.findLast((file) => !isPack(file)) ?? files.join(" + "),
          rules: active.length,
          expired: expired.length,
        });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.push(...error.diagnostics);
      }
    }
    if (problems.length > 0) throw new InputError(problems);
    return {
      json: { valid: true, policies },
      text: () => policies.map(({ file, rules }) => `${file} is valid: ${count(rules, "active rule")}`).join("\n"),
    };
  },
});
