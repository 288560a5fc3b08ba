import assert from "node:assert/strict";
import { defineSuite } from "../../suite/define_suite.ts";
import { runSuite } from "../../workflow/run_suite.ts";
import { driftgate, overFloor, parsing, times, type Workload } from "../support/workload.ts";

const [SLICES, CASES, REPEATS] = [1000, 2000, 20];

export default {
  title: "diff, 1,000 slices of 2,000 noisy cases with 20 repeats",
  rounds: 5,
  async prepare(dir) {
    let seed = 1;
    const noisy = (rate: number) => () => (seed = seed * 48_271 % 2_147_483_647) % 100 < rate ? "yes" : "no";
    const suite = await defineSuite({
      repeats: REPEATS,
      slices: ["tenant"],
      targets: { baseline: noisy(90), candidate: noisy(80) },
      defaults: { assertions: [{ type: "contains", value: "yes" }] },
      cases: times(CASES, (index) => ({ input: `Question ${index}`, metadata: { tenant: `t${index % SLICES}` } })),
    });
    await runSuite(suite, { targets: "all", store: `${dir}/.driftgate` });
    return {
      driftgate: {
        command: driftgate("diff baseline candidate --json -o review.html"),
        code: 1,
        verify: (stdout) => assert.equal(JSON.parse(stdout).change.slices.length, SLICES),
      },
      floor: parsing(".driftgate/runs", 2 * (CASES * (REPEATS + 1) + 3)),
    };
  },
  goals: overFloor,
} satisfies Workload;
