import assert from "node:assert/strict";
import { join } from "node:path";
import { check } from "../../bench/support/checks.ts";
import { measure } from "../../bench/support/measure.ts";
import { traceProject } from "../../bench/support/traces.ts";
import { CLI, exec, project, ROOT } from "../support/cli.ts";

const bench = (...args) => exec([...CLI.slice(0, -1), join(ROOT, "bench/main.ts"), ...args], { cwd: ROOT });

Deno.test("the benchmark runs the workloads that a name picks", async () => {
  const { code, stdout, stderr } = await bench("10_traces", "--rounds", "1", "--source");
  assert.equal(code, 0, stderr);
  assert.match(stdout, /^check_10_traces: [^]*driftgate +\d+ ms[^]*floor +\d+ ms[^]*times the floor: [\d.]+ \(goal/m);
  assert.doesNotMatch(stdout, /gate_cases/);
  assert.match((await bench("nothing")).stderr, /Cannot find a workload by "nothing": there are .*gate_cases/);
});

Deno.test("a contender that did not do the work gets no time", async () => {
  using folder = project();
  await traceProject(folder.dir, 3);
  await assert.rejects(measure({ driftgate: check(folder.dir, 4, 1) }, folder.dir, 1), assert.AssertionError);
  await assert.rejects(measure({ driftgate: check(folder.dir, 3, 0) }, folder.dir, 1), /exited 1, not 0/);
});

Deno.test("a check keeps no outputs in memory", async () => {
  using folder = project();
  // Each run holds 120 MB of text.
  await traceProject(folder.dir, 200, { padding: " and so on".repeat(30_000) });
  const { command, verify } = check(folder.dir, 200, 2);
  const { code, stderr } = await exec(command, { cwd: folder.dir, env: { DENO_V8_FLAGS: "--max-old-space-size=64" } });
  assert.equal(code, 1, stderr);
  verify();
});

Deno.test("a check whose policy reads no results keeps none in memory", async () => {
  using folder = project();
  const trace = [{ type: "tool", name: "read", input: { id: 1 }, output: { text: " and so on".repeat(60_000) } }];
  const targets = { baseline: { kind: "trace", file: "a.json" }, candidate: { kind: "trace", file: "b.json" } };
  const rules = [{ id: "ok", each: "calls", require: 'call.status == "ok" && size(call.before) == 0', only: "new" }];
  // Each run holds 120 MB of results.
  const cases = Array.from({ length: 200 }, (_, id) => ({ id, assertions: [{ type: "contains", value: "done" }] }));
  folder.write({
    "a.json": { output: "done", trace },
    "b.json": { output: "done", trace },
    "policy.yaml": { rules },
    "driftgate.yaml": { policy: "policy.yaml", targets, cases },
  });
  folder.env = { DENO_V8_FLAGS: "--max-old-space-size=64" };
  const { code, stderr } = await folder.cli("check", "--baseline-target", "baseline");
  assert.equal(code, 0, stderr);
});
