import { promptContenders, serveModel } from "../support/model.ts";
import type { Workload } from "../support/workload.ts";

export default {
  title: "check, 2,000 prompts, a loopback model that answers at once",
  rounds: 5,
  prepare: (dir, stack) => promptContenders(dir, serveModel(stack, 0), 2000, " --max-concurrency 8"),
  goals: ({ driftgate, floor, promptfoo }) => [
    { what: "times the floor", value: driftgate.ms / floor.ms },
    { what: "times promptfoo's speed", value: promptfoo.ms / driftgate.ms, least: 27 },
  ],
} satisfies Workload;
