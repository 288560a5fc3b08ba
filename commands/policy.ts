import type { Menu } from "../base/cli/command.ts";

export const menu: Menu = {
  check: { summary: "Check policies without running anything", load: () => import("./policy/check.ts") },
  test: { summary: "Run the tests in *.test.yaml files", load: () => import("./policy/test.ts") },
  eval: { summary: "Try a CEL expression on real runs", load: () => import("./policy/eval.ts") },
  show: { summary: "Print the effective policy, with each rule's origin", load: () => import("./policy/show.ts") },
  suggest: { summary: "Draft a policy and its tests from passing samples", load: () => import("./policy/suggest.ts") },
  backtest: {
    summary: "Judge the stored checks again and list the verdicts that flip",
    load: () => import("./policy/backtest.ts"),
  },
};
