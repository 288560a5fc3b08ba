// What format 2 stored must open, whole, in every later version.
import assert from "node:assert/strict";
import { storedProject } from "../support/stored_project.ts";
import { blockers } from "../support/traced.ts";

Deno.test("a store of format 2 opens, with its conversations, history and checks", async () => {
  using folder = storedProject("format-2");
  const { runs } = await folder.json("list");
  assert.deepEqual(runs.map(({ target, passed }) => [target, passed]), [["candidate", 1], ["baseline", 2]]);
  assert.equal((await folder.json("history")).history[0].reason, "The first baseline");
  const { stdout } = await folder.cli("show", "candidate", "--case", "asks-first", "--store", "store");
  assert.match(stdout, /You serve ACME[^]*Bonjour[^]*12345678901234567890[^]*Declined/);
  folder.write({
    "lax.yaml": { rules: ["no-regressions", "no-new-write-tools"].map((id) => ({ id, level: "warn" })) },
  });
  assert.equal((await folder.json("policy", "backtest", "--policy", "lax.yaml")).flips.length, 1);
});

Deno.test("baselines of format 2 still match today's case ids, assertions and arguments", async () => {
  using folder = storedProject("format-2");
  for (const baseline of ["production", "export.jsonl", "redacted.jsonl"]) {
    const same = await folder.json("check", "-t", "baseline", "--baseline", baseline);
    assert.deepEqual([same.verdict, same.findings, same.change.changed], ["pass", [], []], baseline);
    const worse = await folder.json("check", "--baseline", baseline);
    assert.deepEqual(blockers(worse), ["no-regressions asks-first", "no-new-write-tools pay"], baseline);
  }
});

Deno.test("an export of format 2 still carries its exam, with turns and stubs", async () => {
  using folder = storedProject("format-2");
  folder.write({ "driftgate.yaml": folder.read("driftgate.yaml").replace("Refund my order.", "Goodbye.") });
  const { change } = await folder.json("check", "--baseline", "export.jsonl");
  assert.equal(change.cases.find(({ id }) => id === "asks-first").status, "regressed");
});

Deno.test("a registry of format 2 still renders its Nunjucks", async () => {
  using folder = storedProject("format-2");
  folder.write({ "values.json": { shop: "Acme" } });
  const { stdout } = await folder.cli("prompt", "render", "support@current", "--values", "values.json");
  assert.equal(stdout.trim(), "You serve ACME. Ask first.");
});
