import { join } from "node:path";
import { approveBaseline, check } from "../support/checks.ts";
import { type Model, serveModel, writePromptSuites } from "../support/model.ts";
import { atOnce, oneAtATime, perWindow, tokenBucket } from "../support/strained_model.ts";
import type { Contenders, Workload } from "../support/workload.ts";

const CASES = 300;
const STRAINS = {
  "50 a second": perWindow(50, 1000, 100),
  "a bucket of 40": tokenBucket(40, 100),
  "10 at once": atOnce(10, 100),
  "one at a time": oneAtATime(10),
};
const models = new Map<string, Model>();

export default {
  title: "check, 300 prompts on models that refuse or queue requests, default settings",
  rounds: 1,
  async prepare(dir, stack) {
    const contenders: Contenders = {};
    for (const [name, strain] of Object.entries(STRAINS)) {
      const folder = join(dir, name);
      models.set(name, serveModel(stack, strain));
      writePromptSuites(folder, models.get(name)!, CASES);
      await approveBaseline(folder);
      contenders[name] = check(folder, CASES, 0);
    }
    return contenders;
  },
  goals: () =>
    Array.from(
      models,
      ([name, model]) => ({ what: `% refused by ${name}`, value: 100 * model.refusedShare(), most: 5 }),
    ),
} satisfies Workload;
