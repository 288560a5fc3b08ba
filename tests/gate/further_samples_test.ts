import assert from "node:assert/strict";
import { against, repository } from "./two_commits.ts";

/** The agent writes a line for each call, outside both checkouts, and answers `word`. */
const files = (log, word, assertions) => ({
  "agent.sh": `echo >> ${log}; echo '{"output":"${word}"}'`,
  "driftgate.yaml": {
    project: "test",
    targets: { agent: { kind: "agent", command: ["sh", "agent.sh"] } },
    cases: [{ id: "a", input: "a", assertions }],
  },
});

Deno.test("one further answer serves both forms of an edited case", async () => {
  const yes = { type: "contains", value: "yes" };
  using folder = await repository((dir) => files(`${dir}/.git/calls`, "yes", [yes]));
  folder.write(files(folder.path(".git/calls"), "no", [yes, { type: "max_length", value: 9 }]));
  const { code, json: { change: { cases: [edited] } } } = await against(folder);
  assert.deepEqual([code, edited.evidence, edited.candidate.confirming.total], [1, "confirmed", 5]);
  assert.equal(folder.read(".git/calls").length, 12);
});

Deno.test("a change cannot hide a fallen score by taking its metric away", async () => {
  const score = { type: "javascript", value: "Number(output)", threshold: 0 };
  using folder = await repository((dir) => files(`${dir}/.git/calls`, "0.9", [{ ...score, metric: "quality" }]));
  folder.write(files(folder.path(".git/calls"), "0.2", [score]));
  const { code, json: { findings, change } } = await against(folder);
  assert.deepEqual([code, findings[0].rule, change.summary.rounds], [1, "no-score-drop", 4]);
});
