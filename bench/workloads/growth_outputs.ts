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
    const [small, middling, large] = [await sized(1e3), await sized(1e5), await sized(1e6)];
    return {
      "1 kB": small,
      "100 kB": middling,
      "1 MB": large,
      // What the others have beyond this is garbage that V8 has not yet found it worth collecting.
      "1 MB, in a 48 MB heap": { ...large, env: { DENO_V8_FLAGS: "--max-old-space-size=48" } },
      floor: floor(large.cwd!, CASES),
    };
  },
  goals: (timings) => [
    { what: "times the floor, at 1 MB", value: timings["1 MB"].ms / timings.floor.ms },
    { what: "growth in memory, from 100 kB to 1 MB", value: timings["1 MB"].mb / timings["100 kB"].mb },
  ],
} satisfies Workload;
