// What format 1 stored must open, whole, in every later version. The fixture is never written again.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { project, ROOT } from "../support/cli.ts";
import { storedProject } from "../support/stored_project.ts";
import { blockers } from "../support/traced.ts";

Deno.test("a store of format 1 opens, with its runs, history and checks", async () => {
  using folder = storedProject("format-1");
  const { runs } = await folder.json("list");
  assert.deepEqual(runs.map(({ target, passed }) => [target, passed]), [["candidate", 1], ["baseline", 2]]);
  assert.equal((await folder.json("history")).history[0].reason, "The first baseline");
  const named = (await folder.json("show", "baseline:production", "--case", "named")).cases[0];
  assert.deepEqual([named.input, named.samples[0].usage.cost_usd], ["Où est ma commande ?", 0.001]);
  folder.write({
    "lax.yaml": { rules: ["no-regressions", "no-new-write-tools"].map((id) => ({ id, level: "warn" })) },
  });
  assert.equal((await folder.json("policy", "backtest", "--policy", "lax.yaml")).flips.length, 1);
});

Deno.test("baselines of format 1 still match today's case ids, assertions and arguments", async () => {
  using folder = storedProject("format-1");
  for (const baseline of ["production", "export.jsonl", "redacted.jsonl"]) {
    const same = await folder.json("check", "-t", "baseline", "--baseline", baseline);
    assert.deepEqual([same.verdict, same.findings, same.change.changed], ["pass", [], []], baseline);
    const worse = await folder.json("check", "--baseline", baseline);
    assert.match(blockers(worse).join(), /^no-regressions a-case-whose[^,]*,no-new-write-tools pay$/, baseline);
  }
});

Deno.test("a transform that hides a regression does not pass against a baseline of format 1", async () => {
  using folder = storedProject("format-1");
  const hiding = `file: good.json, transform: "'en route'",`;
  folder.write({ "driftgate.yaml": folder.read("driftgate.yaml").replace("file: good.json,", hiding) });
  for (const baseline of ["export.jsonl", "redacted.jsonl"]) {
    const checked = await folder.json("check", "-t", "baseline", "--baseline", baseline);
    assert.match(blockers(checked).join(), /exam-applies named/, baseline);
  }
});

Deno.test("an export that was redacted without a key still gates results and tools, and shows no argument drift", async () => {
  using folder = storedProject("format-1");
  cpSync(join(ROOT, "tests/fixtures/keyless-export.jsonl"), folder.path("keyless.jsonl"));
  for (const args of [["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "base"]]) await folder.git(...args);
  const same = await folder.json("check", "-t", "baseline", "--baseline", "keyless.jsonl", "--policy-ref", "main");
  assert.deepEqual([same.verdict, same.change.drifts], ["pass", []]);
  folder.write({ "args.yaml": { rules: [{ id: "no-call-drift", level: "block" }] } });
  const strict = await folder.json("check", "-t", "baseline", "--baseline", "keyless.jsonl", "--policy", "args.yaml");
  assert.match(strict.doubts.join(), /drift in arguments is unknown/);
  const worse = await folder.json("check", "--baseline", "keyless.jsonl");
  assert.match(blockers(worse).join(), /no-regressions a-case-whose/);
  assert.ok(worse.change.drifts.some(({ tool, kind }) => tool === "pay" && kind === "added"));

  const suite = folder.read("driftgate.yaml");
  folder.write({ "driftgate.yaml": `${suite}  - { id: new, input: Hi }\n` });
  assert.equal((await folder.json("check", "-t", "baseline", "--baseline", "keyless.jsonl")).verdict, "pass");
  folder.write({ "driftgate.yaml": suite.replace("Où est ma commande ?", "Something easier") });
  const edited = await folder.json("check", "-t", "baseline", "--baseline", "keyless.jsonl");
  assert.match(edited.error.message, /cases were edited/);
});

Deno.test("a blocking rule on argument drift is in error against an export that has no arguments", async () => {
  using folder = storedProject("format-1");
  cpSync(join(ROOT, "tests/fixtures/keyless-export.jsonl"), folder.path("keyless.jsonl"));
  const rules = [
    [{ each: "drifts", require: 'drift.kind != "args"' }, "inconclusive"],
    [{ require: "size(drifts) == 0" }, "inconclusive"],
    [{ each: "drifts", require: 'drift.kind != "added"' }, "pass"],
    [{ each: "calls", require: "call.args.order == 7" }, "pass"],
  ];
  for (const [rule, verdict] of rules) {
    folder.write({ "p.yaml": { rules: [{ id: "mine", ...rule }] } });
    const decision = await folder.json("check", "-t", "baseline", "--baseline", "keyless.jsonl", "--policy", "p.yaml");
    assert.equal(decision.verdict, verdict, rule.require);
  }
});

Deno.test("what format 1 read differently in a trace is no drift, even once exported again, but a change is", async () => {
  using folder = project();
  cpSync(join(ROOT, "tests/fixtures/format-1-traces"), folder.dir, { recursive: true });
  folder.env = { DRIFTGATE_REDACT_KEY: "not-a-secret-only-a-fixture" };
  const check = async (baseline) => (await folder.cli("check", "--baseline", baseline, "--json")).json;
  await folder.cli("export", "export.jsonl", "-o", "again.jsonl");
  assert.match(folder.read("again.jsonl"), /^\{"format":2/);
  for (const baseline of ["export.jsonl", "again.jsonl", "redacted.jsonl"]) {
    const { verdict, findings, change } = await check(baseline);
    assert.deepEqual([verdict, findings, change.changed], ["pass", [], []], baseline);
  }
  const long = folder.read("t/long.json").replace("129", "139").replace("Tool execution was not approved.", "Paid");
  folder.write({ "t/long.json": long });
  const spans = JSON.parse(folder.read("t/parallel.json"));
  const extra = { ...spans[1], span_id: "extra", attributes: { "tool.name": "mail" } };
  folder.write({ "t/parallel.json": [...spans, extra] });
  assert.deepEqual((await check("export.jsonl")).change.drifts.map(({ kind }) => kind), ["args", "status", "added"]);
});

Deno.test("the two runs of a check against a commit, in format 1, still block a new case that fails", async () => {
  using folder = project();
  const runs = ["before", "after"].map((name) => join(ROOT, `tests/fixtures/format-1-against/${name}.jsonl`));
  const { json } = await folder.cli("diff", ...runs, "--json");
  assert.deepEqual(blockers(json), ["no-regressions refund", "new-cases-pass new"]);
});
