import { check } from "../support/checks.ts";
import { arrange, driftgate, overFloor, prints, script, times, type Workload, write } from "../support/workload.ts";

export default {
  title: "plan, run and check, a 100,000-row CSV on the mock provider",
  rounds: 3,
  async prepare(dir) {
    const rows = times(
      100_000,
      (index) => `"Where is order ${index}, please?",${["free", "pro"][index % 2]},${index}\n`,
    );
    write(dir, "cases.csv", `input,plan,contains\n${rows.join("")}`);
    write(dir, "prompt.md", "You help customers on the {{plan}} plan.");
    write(dir, "driftgate.yaml", {
      provider: { type: "mock" },
      targets: { candidate: { kind: "prompt", file: "prompt.md" } },
      cases: [{ file: "cases.csv" }],
    });
    await arrange(dir, "run", "promote latest --baseline production");
    return {
      plan: { command: driftgate("plan --json"), verify: prints(/"cases":100000/) },
      run: { command: driftgate("run --json"), verify: prints(/"passed":100000/) },
      check: check(dir, 100_000, 0),
      floor: { command: script("csv.ts", "cases.csv"), verify: prints(/^100000$/m) },
    };
  },
  goals: (timings) => [...overFloor(timings), { what: "MB of check", value: timings.check.mb, most: 400 }],
} satisfies Workload;
