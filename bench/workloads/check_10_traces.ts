import { check, floor } from "../support/checks.ts";
import { regressionsIn, traceProject } from "../support/traces.ts";
import type { Workload } from "../support/workload.ts";

export default {
  title: "check, 10 captured traces",
  rounds: 31,
  async prepare(dir) {
    await traceProject(dir, 10);
    return { driftgate: check(dir, 10, regressionsIn(10)), floor: floor(dir, 10) };
  },
  goals: ({ driftgate, floor }) => [{ what: "times the floor", value: driftgate.ms / floor.ms, most: 3.2 }],
} satisfies Workload;
