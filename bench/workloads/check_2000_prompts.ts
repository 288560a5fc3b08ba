import { approveBaseline, check, floor } from "../support/checks.ts";
import { asking, promptfoo, serveModel, writePromptSuites } from "../support/model.ts";
import type { Workload } from "../support/workload.ts";

const CASES = 2000;

export default {
  title: "check, 2,000 prompts, a loopback model that answers at once",
  rounds: 5,
  async prepare(dir, stack) {
    const model = serveModel(stack, 0);
    writePromptSuites(dir, model, CASES);
    await approveBaseline(dir);
    model.answered(CASES);
    return {
      driftgate: asking(model, CASES, check(dir, CASES, 0)),
      floor: asking(model, CASES, floor(dir, CASES)),
      promptfoo: promptfoo(dir, model, CASES, " --max-concurrency 8"),
    };
  },
  goals: ({ driftgate, floor, promptfoo }) => [
    { what: "times the floor", value: driftgate.ms / floor.ms },
    { what: "times promptfoo's speed", value: promptfoo.ms / driftgate.ms, least: 20 },
  ],
} satisfies Workload;
