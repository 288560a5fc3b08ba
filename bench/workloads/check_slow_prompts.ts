import { waitingMs } from "../support/checks.ts";
import { promptContenders, serveModel } from "../support/model.ts";
import type { Workload } from "../support/workload.ts";

const [CASES, DELAY_MS] = [100, 100];

export default {
  title: "check, 100 prompts at 100 ms each, default settings",
  rounds: 3,
  prepare: (dir, stack) => promptContenders(dir, serveModel(stack, DELAY_MS), CASES),
  goals: ({ driftgate, promptfoo }) => [
    { what: "times the wait of eight at a time", value: driftgate.ms / waitingMs(CASES, DELAY_MS), most: 0.55 },
    { what: "times promptfoo's speed", value: promptfoo.ms / driftgate.ms },
  ],
} satisfies Workload;
