import { command } from "../base/cli/command.ts";
import { reviewRuns } from "../workflow/review_runs.ts";
import { REF_HELP, STORE_FLAG } from "./_flags.ts";
import { GATE_FLAGS, gateOptions } from "./_policy_flags.ts";
import { presentVerdict, REPORT_FLAGS } from "./_verdict.ts";

export default command({
  args: ["A", "B"],
  details: `A is the baseline and B the candidate. Exit 0 is pass, 1 is block, and 2 is no answer.\n${REF_HELP}`,
  flags: { ...GATE_FLAGS, ...REPORT_FLAGS, ...STORE_FLAG },
  async run({ args: [baseline, candidate], flags, output }) {
    const review = await reviewRuns(baseline, candidate, { ...gateOptions(flags), store: flags.store });
    return await presentVerdict(review, flags, output);
  },
});
