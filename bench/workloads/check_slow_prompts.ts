import { approveBaseline, check, floor, waitingMs } from "../support/checks.ts";
import { asking, promptfoo, serveModel, writePromptSuites } from "../support/model.ts";
import type { Workload } from "../support/workload.ts";

const [CASES, DELAY_MS] = [100, 100];

export default {
  title: "check, 100 prompts at 100 ms each, default settings",
  rounds: 3,
  async prepare(dir, stack) {
    const model = serveModel(stack, DELAY_MS);
    writePromptSuites(dir, model, CASES);
    await approveBaseline(dir);
    model.answered(CASES);
    return {
      driftgate: asking(model, CASES, check(dir, CASES, 0)),
      floor: asking(model, CASES, floor(dir, CASES)),
      promptfoo: promptfoo(dir, model, CASES),
    };
  },
  goals: ({ driftgate, promptfoo }) => [
    { what: "times the wait", value: driftgate.ms / waitingMs(CASES, DELAY_MS), most: 1.1 },
    { what: "times promptfoo's speed", value: promptfoo.ms / driftgate.ms },
  ],
} satisfies Workload;
