import { command } from "../base/cli/command.ts";
import { openStore } from "../store/store.ts";
import { reviewRuns } from "../workflow/review_runs.ts";
import { REF_HELP, STORE_FLAG } from "./_flags.ts";
import { GATE_FLAGS, gateOptions } from "./_policy_flags.ts";
import { checkReportFlags, deliverReports, REPORT_FLAGS } from "./_verdict.ts";

export default command({
  args: ["A", "B"],
  details: "A is the baseline and B the candidate. It exits 0 whatever the verdict. With neither -o nor --format, " +
    `it writes the HTML review into the store.\n${REF_HELP}`,
  flags: { ...GATE_FLAGS, ...REPORT_FLAGS, ...STORE_FLAG },
  async run({ args: [baseline, candidate], flags }) {
    checkReportFlags(flags);
    const review = await reviewRuns(baseline, candidate, { ...gateOptions(flags), store: flags.store });
    const { change, verdict } = review.decision;
    const name = `${change.baseline.run_id}_${change.candidate.run_id}${flags.blind ? "_blind" : ""}`;
    const page = flags.output || flags.format ? undefined : openStore(flags.store).reviewPath(name);
    const { written, printed } = await deliverReports(review, flags, page);
    return {
      json: { verdict: flags.blind ? undefined : verdict, files: written, report: printed },
      text: () => printed ?? written.map((path) => `Wrote ${path}`).join("\n"),
      styled: printed !== undefined,
    };
  },
});
