import assert from "node:assert/strict";
import { project } from "../support/cli.ts";

const agent = (reply, more = {}) => ({ kind: "agent", command: ["echo", JSON.stringify(reply)], ...more });
const passes = [{ type: "contains", value: "ok" }];

Deno.test("a pack saved by policy show gives the verdict of the pack", async () => {
  const silent = agent({ output: "ok" }, { tools: ["refund"] });
  using folder = project({
    "driftgate.yaml": {
      project: "p",
      targets: { baseline: silent, candidate: silent },
      cases: [{ id: "a", assertions: passes }],
    },
  });
  folder.write({ "saved.yaml": (await folder.cli("policy", "show", "--gate-tool-drift")).stdout });
  const check = (...flags) => folder.cli("check", "--baseline-target", "baseline", "--json", ...flags);
  const [pack, saved] = await Promise.all([check("--gate-tool-drift"), check("--policy", "saved.yaml")]);
  assert.deepEqual([pack.code, saved.code], [2, 2]);
  assert.deepEqual(saved.json.causes, pack.json.causes);
  assert.match(pack.json.doubts.join(), /no-tool-drift.*recorded no trace/);
});

Deno.test("check and gate report the cost that the rule judged, when a costly case is added", async () => {
  const command = ["sh", "-c", `grep -q costs-9 && c=9 || c=1; echo '{"output":"ok","usage":{"costUsd":'$c'}}'`];
  const costing = (...costs) => ({
    project: "p",
    policy: "cost.yaml",
    targets: { candidate: { kind: "agent", command } },
    cases: costs.map((cost) => ({ id: `costs-${cost}`, assertions: passes })),
  });
  using folder = project({
    "driftgate.yaml": costing(1),
    "cost.yaml": {
      rules: [{ id: "cost", require: "growth(summary.baseline.cost_usd, summary.candidate.cost_usd) <= 0.2" }],
    },
  });
  await folder.cli("run");
  await folder.cli("promote", "latest");
  folder.write({ "driftgate.yaml": costing(1, 9) });
  const check = await folder.cli("check", "-o", "decision.json");
  assert.equal(JSON.parse(folder.read("decision.json")).change.cases[1].candidate.cost_usd, 9);
  for (const { code, stdout } of [check, await folder.cli("gate", "decision.json")]) {
    assert.equal(code, 0);
    assert.match(stdout, /cost \$1\.00 → \$1\.00 \(only cases that both runs have\)/);
  }
});

Deno.test("the policy's alpha decides what is beyond chance, in a case and in the matrix", async () => {
  const half = `mkdir turn 2>/dev/null && echo '{"output":"ok"}' || { rmdir turn; echo '{"output":"no"}'; }`;
  using folder = project({
    "driftgate.yaml": {
      project: "p",
      policy: "strict.yaml",
      repeats: 10,
      targets: { baseline: agent({ output: "ok" }), candidate: { kind: "agent", command: ["sh", "-c", half] } },
      cases: [{ id: "a", assertions: passes }],
    },
    "strict.yaml": { params: { alpha: 0.0001 } },
  });
  await folder.cli("run", "--all", "--concurrency", "1");
  const caseAt = async (...flags) => {
    const [one] = (await folder.cli("diff", "baseline", "candidate", "--json", ...flags)).json.change.cases;
    return [one.candidate.passed, one.status, one.evidence];
  };
  assert.deepEqual(await caseAt(), [5, "flaky", undefined]);
  assert.deepEqual(await caseAt("--param", "alpha=0.05"), [5, "regressed", "significant"]);
  assert.match((await folder.cli("matrix")).stdout, /is within chance/);
  folder.write({ "strict.yaml": { version: 1 } });
  assert.doesNotMatch((await folder.cli("matrix")).stdout, /is within chance/);
  assert.match((await folder.cli("policy", "check", "--param", "alpha=5")).stderr, /"alpha": it must be from 0 to 1/);
});
