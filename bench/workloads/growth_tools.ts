import { join } from "node:path";
import { approveBaseline, check } from "../support/checks.ts";
import { type Contender, times, type Workload, write } from "../support/workload.ts";

/** The candidate calls every tool of the baseline in another order, one in ten under a new name, and fails. */
async function contender(dir: string, tools: number): Promise<Contender> {
  const calls = (name: (index: number) => string) =>
    times(tools, (index) => ({ type: "tool", name: name(index), input: { index }, output: "ok" }));
  write(dir, "baseline.json", { output: "yes", trace: calls((index) => `tool_${index}`) });
  const renamed = (index: number): string => `${index % 10 === 0 ? "new" : "tool"}_${index * 7 % tools}`;
  write(dir, "candidate.json", { output: "no", trace: calls(renamed) });
  write(dir, "driftgate.yaml", {
    targets: {
      baseline: { kind: "trace", file: "baseline.json" },
      candidate: { kind: "trace", file: "candidate.json" },
    },
    cases: [{ id: "one", assertions: [{ type: "contains", value: "yes" }] }],
  });
  await approveBaseline(dir);
  return check(dir, 1, 1);
}

export default {
  title: "check, one trace with 250 and with 2,500 distinct tools, which is the limit",
  rounds: 3,
  prepare: async (dir) => ({
    small: await contender(join(dir, "small"), 250),
    large: await contender(join(dir, "large"), 2500),
  }),
  goals: (
    { small, large },
  ) => [{ what: "times the time, for ten times the tools", value: large.ms / small.ms, most: 12 }],
} satisfies Workload;
