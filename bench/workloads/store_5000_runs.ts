import assert from "node:assert/strict";
import { join } from "node:path";
import { exportRun } from "../../store/export_run.ts";
import { openStore } from "../../store/mod.ts";
import { newId } from "../../store/store.ts";
import { traceProject } from "../support/traces.ts";
import { driftgate, overFloor, prints, script, type Workload } from "../support/workload.ts";

const RUNS = 5000;

export default {
  title: "list and show among 5,000 runs",
  async prepare(dir) {
    const store = openStore(join(await traceProject(dir, 10), ".driftgate"));
    const run = store.resolve("latest");
    for (let made = 1; made < RUNS; made++) {
      const header = { ...run.header, ...newId(), target: { ...run.header.target, label: "candidate" } };
      exportRun({ ...run, header }, store.place("runs", `${header.id}.jsonl`));
    }
    return {
      list: { command: driftgate("list --json"), verify: (out) => assert.equal(JSON.parse(out).runs.length, RUNS) },
      "show latest": { command: driftgate("show latest"), verify: prints(/candidate/) },
      "show the oldest, by target": { command: driftgate("show baseline"), verify: prints(new RegExp(run.header.id)) },
      floor: { command: script("read.ts", ".driftgate/runs"), verify: prints(/^5000 /) },
    };
  },
  goals: overFloor,
} satisfies Workload;
