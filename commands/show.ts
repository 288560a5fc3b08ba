import { command } from "../base/cli/command.ts";
import { InputError } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import { describeCase } from "../report/case_text.ts";
import { describeRun } from "../report/run_text.ts";
import { totalsOfRun } from "../store/run_lines.ts";
import { openStore } from "../store/store.ts";
import { REF_HELP, STORE_FLAG } from "./_flags.ts";

export default command({
  args: ["REF"],
  details: REF_HELP,
  flags: {
    case: { type: "string", value: "ID", help: "Show this case's input, rendered prompt, steps, results and outputs" },
    ...STORE_FLAG,
  },
  run({ args: [ref], flags }) {
    const run = openStore(flags.store).resolve(ref);
    const cases = run.cases.filter(({ id }) => id === (flags.case ?? id));
    if (flags.case !== undefined && cases.length === 0) {
      const help = suggest(flags.case, run.cases.map(({ id }) => id));
      throw new InputError({
        message: `Cannot show case "${flags.case}": run ${run.header.id} does not have it`,
        help,
      });
    }
    return {
      get json() {
        const withEvidence = cases.map((runCase) => ({ ...runCase, ...run.evidence(runCase.id) }));
        return { ...run.header, finished: run.finished, ...totalsOfRun(run), cases: withEvidence };
      },
      text: () =>
        flags.case === undefined
          ? describeRun(run)
          : describeCase(cases[0], run.evidence(flags.case), run.header.target),
    };
  },
});
