import { check, floor } from "../support/checks.ts";
import { regressionsIn, traceProject } from "../support/traces.ts";
import type { Workload } from "../support/workload.ts";

const CASES = 10_000;

export default {
  title: "check, 10,000 traces of 8 steps, 4 assertions each, with the HTML review",
  rounds: 11,
  async prepare(dir) {
    await traceProject(dir, CASES);
    return { driftgate: check(dir, CASES, regressionsIn(CASES)), floor: floor(dir, CASES) };
  },
  goals: ({ driftgate, floor }) => [
    { what: "times the floor", value: driftgate.ms / floor.ms, most: 2.3 },
    { what: "MB", value: driftgate.mb, most: 250 },
  ],
} satisfies Workload;
