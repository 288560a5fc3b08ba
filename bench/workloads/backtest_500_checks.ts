import { openStore } from "../../store/store.ts";
import { exec } from "../../tests/support/cli.ts";
import { policyOf, RULES } from "../support/rules.ts";
import { traceProject } from "../support/traces.ts";
import { driftgate, overFloor, parsing, prints, type Workload, write } from "../support/workload.ts";

const CHECKS = 500;

export default {
  title: "policy backtest, 20 rules over 500 checks of 200 cases",
  rounds: 5,
  async prepare(dir) {
    await traceProject(dir, 200);
    write(dir, "policy.yaml", policyOf(RULES));
    const { json: decision } = await exec(driftgate("check --json --max-regressions 9") as [string], { cwd: dir });
    const store = openStore(`${dir}/.driftgate`);
    for (let saved = 1; saved < CHECKS; saved++) store.saveCheck(decision);
    return {
      driftgate: { command: driftgate("policy backtest policy.yaml"), verify: prints(/500 checks .* 500 verdicts/) },
      floor: parsing(".driftgate/checks", CHECKS),
    };
  },
  goals: overFloor,
} satisfies Workload;
