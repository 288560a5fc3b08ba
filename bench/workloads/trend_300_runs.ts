import assert from "node:assert/strict";
import { join } from "node:path";
import { exportRun } from "../../store/export_run.ts";
import { openStore } from "../../store/mod.ts";
import { newId } from "../../store/store.ts";
import { traceProject } from "../support/traces.ts";
import { driftgate, prints, type Workload } from "../support/workload.ts";

const RUNS = 300;

export default {
  title: "trend and list among 300 runs of 1,000 traces",
  rounds: 3,
  async prepare(dir) {
    const store = openStore(join(await traceProject(dir, 1000), ".driftgate"));
    const run = store.resolve("latest");
    const cases = new Map(run.cases.map(({ id }) => [id, run.evidence(id)]));
    for (let made = 1; made < RUNS; made++) {
      const header = { ...run.header, ...newId() };
      exportRun({ ...run, header, evidence: (id) => cases.get(id)! }, store.placeRun(header.id));
    }
    const hasAll = (out: string) => assert.equal(JSON.parse(out).runs.length, RUNS);
    return {
      list: { command: driftgate("list --json"), verify: hasAll },
      trend: { command: driftgate("trend -o trend.html"), verify: prints(/Pass rate/) },
      "trend of one case": { command: driftgate(`trend --case ${run.cases[0].id}`), verify: prints(/Pass rate/) },
      "trend of all runs": { command: driftgate(`trend --last ${RUNS} --json`), verify: hasAll },
    };
  },
} satisfies Workload;
