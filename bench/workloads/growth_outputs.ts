import { join } from "node:path";
import { check, floor } from "../support/checks.ts";
import { regressionsIn, traceProject } from "../support/traces.ts";
import type { Workload } from "../support/workload.ts";

const CASES = 200;
const SENTENCE = " The parcel left our depot on Monday, as agreed.\n";

export default {
  title: "check, 200 traces with outputs of 1 kB, 100 kB and 1 MB",
  rounds: 3,
  async prepare(dir) {
    const sized = async (bytes: number) => {
      const padding = SENTENCE.repeat(bytes / SENTENCE.length);
      return check(await traceProject(join(dir, String(bytes)), CASES, { padding }), CASES, regressionsIn(CASES));
    };
    const contenders = { "1 kB": await sized(1e3), "100 kB": await sized(1e5), "1 MB": await sized(1e6) };
    return { ...contenders, floor: floor(contenders["1 MB"].cwd!, CASES) };
  },
  goals: (timings) => [
    { what: "times the floor, at 1 MB", value: timings["1 MB"].ms / timings.floor.ms },
    { what: "growth in memory, from 100 kB to 1 MB", value: timings["1 MB"].mb / timings["100 kB"].mb, most: 1.5 },
  ],
} satisfies Workload;
