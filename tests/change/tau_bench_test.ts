import assert from "node:assert/strict";
import { join } from "node:path";
import { looksNoisy } from "../../change/looks_noisy.ts";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";

const TRIALS = [0, 1, 2, 3];

Deno.test("builtin:statistical passes each pair of trials of an unchanged agent", { ignore: NO_CORPUS }, async () => {
  const target = (trial) => ({
    kind: "trace",
    file: join(CORPUS, "trajectories/tau-bench-gpt-4o-airline.json"),
    records: {
      list: "",
      where: `record.trial == ${trial}`,
      case: "record.task_id",
      trace: "record.traj",
      passed: "record.reward == 1",
    },
  });
  const targets = Object.fromEntries(TRIALS.map((trial) => [`trial${trial}`, target(trial)]));
  using folder = project({ "driftgate.yaml": { project: "tau", targets } });
  const ran = await folder.cli("run", "--all", "--json");
  assert.equal(ran.code, 0, ran.stderr);
  assert.deepEqual(ran.json.runs.map(({ passed }) => passed), [21, 22, 20, 21]);

  const pairs = TRIALS.flatMap((a) => TRIALS.filter((b) => b !== a).map((b) => [`trial${a}`, `trial${b}`]));
  const diffs = await Promise.all(
    pairs.map((pair) => folder.cli("diff", ...pair, "--policy", "builtin:statistical", "--json")),
  );
  assert.deepEqual(diffs.map(({ code, json }) => [code, json.verdict]), Array(12).fill([0, "pass"]));

  const { code, json: { change } } = await folder.cli("diff", "trial0", "trial1", "--json");
  const regressed = change.cases.filter(({ status }) => status === "regressed").map(({ id }) => Number(id));
  assert.deepEqual(regressed.sort((a, b) => a - b), [6, 11, 26, 29, 31, 39, 43, 44, 45]);
  assert.deepEqual([code, change.summary.fixed, change.calls.length, looksNoisy(change)], [1, 10, 290, true]);
});
