import type { Menu } from "../base/cli/command.ts";

export const menu: Menu = {
  init: { summary: "Start from a promptfoo config, traces or an example", load: () => import("./init.ts") },
  plan: { summary: "Count the calls that a run would make, without making any", load: () => import("./plan.ts") },
  schema: { summary: "Print the JSON Schema of a suite, policy or change document", load: () => import("./schema.ts") },
  run: { summary: "Run targets on the suite's cases and store the samples", load: () => import("./run.ts") },
  merge: { summary: "Join the shards of a run into one", load: () => import("./merge.ts") },
  worker: { summary: "Take samples from a queue", load: () => import("./worker.ts") },
  check: {
    summary: "Run a target, compare it with the baseline and judge the change",
    load: () => import("./check.ts"),
  },
  accept: { summary: "Write waivers for what blocked the last check", load: () => import("./accept.ts") },
  diff: { summary: "Compare two runs and judge the change", load: () => import("./diff.ts") },
  gate: { summary: "Judge a saved change document or decision", load: () => import("./gate.ts") },
  report: { summary: "Write the review of two runs", load: () => import("./report.ts") },
  matrix: { summary: "Show every target against every slice", load: () => import("./matrix.ts") },
  promote: { summary: "Approve a run as a baseline", load: () => import("./promote.ts") },
  baselines: { summary: "List the approved baselines", load: () => import("./baselines.ts") },
  history: { summary: "Show who promoted what, and why", load: () => import("./history.ts") },
  export: { summary: "Write a run to a file that can be committed", load: () => import("./export.ts") },
  list: { summary: "List the stored runs", load: () => import("./list.ts") },
  show: { summary: "Show one run", load: () => import("./show.ts") },
  trace: { summary: "Print the steps in a trace file", load: () => import("./trace.ts") },
  cases: { summary: "Turn an incident into a case", load: () => import("./cases.ts") },
  policy: { summary: "Draft, check, test, try, show and backtest policies", load: () => import("./policy.ts") },
  prompt: { summary: "Version prompts, compare them and move aliases", load: () => import("./prompt.ts") },
};
