import { check, floor } from "../support/checks.ts";
import { reply, traceProject } from "../support/traces.ts";
import { overFloor, type Workload, write } from "../support/workload.ts";

const steps = 5000;

export default {
  title: "check, two traces of 5,000 steps that differ in every call",
  async prepare(dir) {
    await traceProject(dir, 1, { steps });
    write(dir, "candidate/case-0.json", reply(100, true, { steps: steps - 3 }));
    return { driftgate: check(dir, 1, 1), floor: floor(dir, 1) };
  },
  goals: overFloor,
} satisfies Workload;
