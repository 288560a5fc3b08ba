import { command } from "../base/cli/command.ts";
import { inCi } from "../base/host/environment.ts";
import { InputError } from "../base/model/errors.ts";
import { describeRegrading } from "../change/regraded.ts";
import { describeRuns } from "../report/run_text.ts";
import { totalsOf } from "../store/run_lines.ts";
import { openSuite } from "../workflow/open_suite.ts";
import { runSuite } from "../workflow/run_suite.ts";
import { RUN_FLAGS, withSampling } from "./_run_flags.ts";

export default command({
  details: "It does not judge: failing cases exit 0, and errored samples exit 2.",
  flags: {
    target: { type: "list", short: "t", value: "LABEL", help: "What to run (default: candidate, agent or baseline)" },
    prompt: { type: "list", short: "p", value: "LABEL", aliasOf: "target", help: "The same as --target" },
    all: { type: "boolean", help: "Run every target" },
    ...RUN_FLAGS,
  },
  async run({ flags, output, warn }) {
    if (flags.all && flags.target) {
      throw new InputError({ message: "Cannot run: --all and -t disagree", help: "keep one" });
    }
    const suite = await openSuite(flags);
    suite.warnings.forEach(warn);
    const targets = flags.all ? "all" : flags.target;
    const runs = await withSampling(flags, { output, warn }, (options) => runSuite(suite, { ...options, targets }));
    const listed = runs.map(({ header, outcomes, changed_minds }) => ({
      id: header.id,
      target: header.target.label,
      ...totalsOf(outcomes),
      changed_minds,
    }));
    const regradings = runs.flatMap((run) => run.changed_minds?.map((one) => describeRegrading(one, run)) ?? []);
    return {
      code: listed.some(({ errors }) => errors > 0) ? 2 : 0,
      json: { runs: listed },
      text: () => [...regradings, describeRuns(runs, inCi())].join("\n"),
    };
  },
});
