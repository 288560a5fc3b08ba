import { type Diagnostic, InputError } from "../base/model/errors.ts";
import { isPack } from "../base/model/text.ts";
import { type GateOptions, openGate } from "../gate/open_gate.ts";
import { exceptionWarnings, hasExpired } from "../policy/exceptions.ts";

/** A valid policy, with its numbers of active rules and of expired exceptions. */
interface CheckedPolicy {
  file: string;
  rules: number;
  expired: number;
  warnings: string[];
}

/** Loads each policy, and throws one `InputError` with the problems of all. */
export async function checkPolicies(choices: GateOptions[]): Promise<CheckedPolicy[]> {
  const policies: CheckedPolicy[] = [];
  const problems: Diagnostic[] = [];
  const now = new Date();
  for (const options of choices) {
    try {
      const { policy: { files, rules, exceptions }, warning } = await openGate(options);
      policies.push({
        file: options.policy ?? files.findLast((file) => !isPack(file)) ?? files.join(" + "),
        rules: rules.filter(({ level }) => level !== "off").length,
        expired: exceptions.filter((exception) => hasExpired(exception, now)).length,
        warnings: [...warning ? [warning] : [], ...exceptionWarnings(exceptions, now)],
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.diagnostics);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return policies;
}
