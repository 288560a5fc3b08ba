import { command } from "../base/cli/command.ts";
import { openStore } from "../store/store.ts";
import { checkSuite } from "../workflow/check_suite.ts";
import { openSuite } from "../workflow/open_suite.ts";
import { gateOptions, POLICY_FLAGS } from "./_policy_flags.ts";
import { CONFIRM_FLAG, RUN_FLAGS, withSampling } from "./_run_flags.ts";
import { checkReportFlags, presentVerdict, REPORT_FLAGS } from "./_verdict.ts";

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
    checkReportFlags(flags);
    const suite = await openSuite(flags);
    suite.warnings.forEach(warn);
    const chosen = { ...flags, ...gateOptions(flags), baselineTarget: flags["baseline-target"] };
    const review = await withSampling(
      flags,
      { output, warn },
      (options) => checkSuite(suite, { ...chosen, ...options }),
    );
    const page = openStore(flags.store).reviewPath(review.decision.change.candidate.run_id);
    return await presentVerdict(review, flags, output, page);
  },
});
