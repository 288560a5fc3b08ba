import { command } from "../base/cli/command.ts";
import { InputError } from "../base/model/errors.ts";
import type { Review } from "../report/types.ts";
import { openStore } from "../store/store.ts";
import { checkAll, checkSuite } from "../workflow/check_suite.ts";
import { openSuite } from "../workflow/open_suite.ts";
import { gateOptions, POLICY_FLAGS } from "./_policy_flags.ts";
import { CONFIRM_FLAG, RUN_FLAGS, withSampling } from "./_run_flags.ts";
import { checkReportFlags, presentVerdict, presentVerdicts, REPORT_FLAGS } from "./_verdict.ts";

export default command({
  details: "Exit 0 is pass, 1 is block, and 2 is no answer. The run and the HTML review are written either way.",
  flags: {
    target: {
      type: "string",
      short: "t",
      value: "LABEL",
      help: "The candidate (default: candidate, agent or baseline)",
    },
    prompt: { type: "string", short: "p", value: "LABEL", aliasOf: "target", help: "The same as --target" },
    all: { type: "boolean", help: "Check every target against its own baseline, with one verdict" },
    baseline: { type: "string", short: "b", value: "NAME_OR_FILE", help: "What to compare with (default: production)" },
    "baseline-target": { type: "string", value: "LABEL", help: "Run this target as the baseline" },
    against: { type: "string", value: "GIT_REF", help: "Run that commit's target as the baseline, and sit its exam" },
    setup: { type: "string", value: "CMD", help: "A shell command that prepares the checkout of --against" },
    confirm: CONFIRM_FLAG,
    ...RUN_FLAGS,
    ...POLICY_FLAGS,
    ...REPORT_FLAGS,
  },
  async run({ flags, output, warn }) {
    if (flags.all && flags.blind) {
      throw new InputError({ message: "Cannot write a blind review of every target", help: "choose one with -t" });
    }
    checkReportFlags(flags);
    const suite = await openSuite(flags);
    suite.warnings.forEach(warn);
    const chosen = { ...flags, ...gateOptions(flags), baselineTarget: flags["baseline-target"] };
    const pageOf = ({ decision }: Review) => openStore(flags.store).reviewPath(decision.change.candidate.run_id);
    if (flags.all) {
      const all = await withSampling(flags, { output, warn }, (options) => checkAll(suite, { ...chosen, ...options }));
      return await presentVerdicts(all, flags, output, pageOf(all.targets[0]));
    }
    const one = await withSampling(flags, { output, warn }, (options) => checkSuite(suite, { ...chosen, ...options }));
    return await presentVerdict(one, flags, output, pageOf(one));
  },
});
