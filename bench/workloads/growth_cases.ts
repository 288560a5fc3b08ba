import { join } from "node:path";
import { check } from "../support/checks.ts";
import { regressionsIn, traceProject } from "../support/traces.ts";
import type { Workload } from "../support/workload.ts";

export default {
  title: "check, from 10,000 to 100,000 traces",
  rounds: 3,
  async prepare(dir) {
    const sized = async (cases: number) =>
      check(await traceProject(join(dir, String(cases)), cases), cases, regressionsIn(cases));
    return { "10,000": await sized(10_000), "100,000": await sized(100_000) };
  },
  goals: (timings) => [{ what: "growth in time", value: timings["100,000"].ms / timings["10,000"].ms, most: 12 }],
} satisfies Workload;
