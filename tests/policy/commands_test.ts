import assert from "node:assert/strict";
import { join } from "node:path";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { exampleChange } from "../../policy/mod.ts";
import { CLI, CORPUS, exec, NO_CORPUS, project, ROOT } from "../support/cli.ts";

const COOKBOOK = join(ROOT, "examples/policies");
const REGRESSED = exampleChange({ cases: [{ id: "a", status: "regressed" }] });
const withPermissions = (...flags) => CLI.flatMap((part) => part === "-A" ? flags : [part]);

Deno.test("every cookbook policy is valid, fits the JSON Schema, and has tests that make each rule fail", async () => {
  const run = (...args) => exec([...CLI, ...args, "--json"], { cwd: COOKBOOK });
  const files = [...Deno.readDirSync(COOKBOOK)].map(({ name }) => name).filter((it) => it.endsWith(".policy.yaml"));
  const [checked, tested, schema] = await Promise.all([
    run("policy", "check", ...files),
    run("policy", "test"),
    run("schema", "policy"),
  ]);
  assert.ok(files.length >= 10);
  assert.equal(checked.json.policies.length, files.length);
  assert.deepEqual([tested.code, tested.json.failed, tested.json.untested], [0, 0, []]);
  assert.equal(new Set(tested.json.tests.map(({ file }) => file)).size, files.length);
  const fits = new Ajv().compile(schema.json);
  const page = Deno.readTextFileSync(join(ROOT, "docs/policy-cookbook.md"));
  for (const file of files) {
    assert.ok(fits(load(Deno.readTextFileSync(join(COOKBOOK, file)))), file);
    assert.ok(page.includes(file), file);
  }
  assert.ok(!fits({ rules: [{ id: "a", level: "blocc" }] }));
});

Deno.test("gate judges a document or a decision with read permission alone", async () => {
  using folder = project({ "change.json": REGRESSED, "decision.json": { verdict: "pass", change: REGRESSED } });
  const gate = (...args) => exec([...withPermissions("--allow-read"), "gate", ...args], { cwd: folder.dir });
  const [text, json, tolerated] = await Promise.all([
    gate("change.json"),
    gate("decision.json", "--json"),
    gate("change.json", "--max-regressions", "1"),
  ]);
  assert.deepEqual([text.code, json.code, tolerated.code], [1, 1, 0], text.stderr);
  assert.match(text.stdout, /no-regressions/);
  assert.deepEqual(json.json.change, REGRESSED);
});

Deno.test("the library needs no permission", async () => {
  using folder = project({
    "main.ts": `import { compilePolicy, exampleChange } from ${
      JSON.stringify(import.meta.resolve("../../policy/mod.ts"))
    };
      const policy = await compilePolicy('rules: [{ id: a, require: project.matches("^x") }]');
      console.log(policy.judge(exampleChange(), new Date()).verdict);`,
  });
  const { stdout, stderr } = await exec([...withPermissions().slice(0, -1), "main.ts"], { cwd: folder.dir });
  assert.equal(stdout, "block\n", stderr);
});

Deno.test("gate refuses a damaged document and bad flags", async () => {
  using folder = project({
    "ok.json": REGRESSED,
    "cut.json": JSON.stringify(REGRESSED).slice(0, -9),
    "typo.json": JSON.stringify(REGRESSED).replace('"status":"regressed"', '"status":"regresed"'),
    "newer.json": { ...REGRESSED, schema: 2 },
  });
  await Promise.all([
    [["cut.json"], /not one whole, valid JSON object/],
    [["typo.json"], /cases\.0\.status[^]*"regressed"/],
    [["newer.json"], /schema 2 is newer/],
    [["ok.json", "--param", "max_regresions=1"], /no such parameter[^]*"max_regressions"/],
    [["ok.json", "--param", "alpha"], /KEY=VALUE/],
    [["ok.json", "--param", "max_errors=1", "--max-errors", "2"], /twice/],
    [["ok.json", "--policy", "missing.yaml"], /no such file/],
  ].map(async ([args, expected]) => {
    const { code, stderr } = await folder.cli("gate", ...args);
    assert.equal(code, 2);
    assert.match(stderr, expected);
  }));
});

Deno.test("the suite's policy is used, and its files are named from the working directory", async () => {
  using folder = project({
    "change.json": exampleChange(),
    "evals/driftgate.yaml": "policy: rules/own.yaml",
    "evals/rules/own.yaml": "extends: [../../shared.yaml]",
    "shared.yaml": "rules:\n  - { id: never, require: false }",
  });
  const { json } = await folder.cli("gate", "change.json", "-c", folder.path("evals/driftgate.yaml"), "--json");
  assert.deepEqual(json.findings[0].source, { file: "shared.yaml", line: 2 });
  assert.match(
    (await folder.cli("policy", "show", "-c", "evals/driftgate.yaml")).stdout,
    /# shared.yaml:2\n +- id: never/,
  );
});

Deno.test("policy test fails, refuses and lists untested rules", async () => {
  const file = (test) => ({ policy: "p.yaml", tests: [{ name: "t", ...test }] });
  using folder = project({
    "p.yaml": "rules: [{ id: small, each: cases, require: size(case.id) < 5 }]",
    "saved.json": REGRESSED,
    "empty/readme.md": "",
    "saved.test.yaml": file({ change: "saved.json", expect: { verdict: "block" } }),
    "verdict.test.yaml": file({ expect: { verdict: "block" } }),
    "missing.test.yaml": file({ expect: { findings: ["small"] } }),
    "extra.test.yaml": file({ change: { cases: [{ id: "too long" }] }, expect: { findings: [] } }),
    "rule.test.yaml": file({ expect: { findings: ["smal"] } }),
    "field.test.yaml": file({ change: { tools: [{ efect: "write" }] }, expect: { verdict: "pass" } }),
    "nothing.test.yaml": file({ expect: {} }),
    "none.test.yaml": { policy: "p.yaml", tests: [] },
  });
  await Promise.all([
    ["saved.test.yaml", 0, /No test makes these rules fail:\n +p.yaml:1: small/],
    ["verdict.test.yaml", 1, /expected the verdict block, got pass/],
    ["missing.test.yaml", 1, /missing finding small/],
    ["extra.test.yaml", 1, /unexpected finding small on too long/],
    ["rule.test.yaml", 2, /no rule "smal"[^]*"small"/],
    ["field.test.yaml", 2, /unknown key "efect"[^]*"effect"/],
    ["nothing.test.yaml", 2, /expects nothing/],
    ["none.test.yaml", 2, /nothing would be checked/],
    ["empty", 2, /nothing was checked/],
  ].map(async ([path, exit, expected]) => {
    const { code, stdout, stderr } = await folder.cli("policy", "test", path);
    assert.equal(code, exit, path);
    assert.match(stdout + stderr, expected);
  }));
});

Deno.test("policy eval and backtest work on stored runs and checks", async () => {
  const target = (file) => ({ kind: "prompt", file, provider: { type: "mock" } });
  using folder = project({
    "driftgate.yaml": {
      project: "p",
      targets: { baseline: target("a.md"), candidate: target("b.md") },
      cases: [{ id: "greets", assertions: [{ type: "contains", value: "hello" }] }],
    },
    "a.md": "hello",
    "b.md": "bye",
    "lax.yaml": "params: { max_regressions: 1 }",
  });
  assert.equal((await folder.cli("policy", "backtest")).code, 2);
  assert.equal((await folder.cli("check", "--baseline-target", "baseline")).code, 1);
  const [newest, swapped, typo, same, lax] = await Promise.all([
    folder.cli("policy", "eval", "cases.map(c, [c.status, c.candidate.passed, params.alpha])", "--json"),
    folder.cli("policy", "eval", "cases[0].status", "candidate", "baseline"),
    folder.cli("policy", "eval", "summary.detla"),
    folder.cli("policy", "backtest", "--json"),
    folder.cli("policy", "backtest", "lax.yaml", "--json"),
  ]);
  assert.deepEqual(newest.json.value, [["regressed", 0, 0.05]]);
  assert.equal(swapped.stdout, '"fixed"\n');
  assert.match(typo.stderr, /EXPR:1:9[^]*"delta"/);
  assert.deepEqual(same.json, { checks: 1, flips: [] });
  assert.deepEqual(lax.json.flips.map(({ was, now }) => [was, now]), [["block", "pass"]]);

  folder.write({
    "waiver.yaml": { exceptions: [{ rule: "no-regressions", reason: "temp" }] },
    "waiver.test.yaml": { policy: "waiver.yaml", tests: [{ name: "t", expect: { verdict: "pass" } }] },
  });
  const [waived, tolerated, ...warned] = await Promise.all([
    folder.cli("policy", "backtest", "waiver.yaml"),
    folder.cli("policy", "backtest", "lax.yaml"),
    folder.cli("policy", "check", "waiver.yaml"),
    folder.cli("policy", "test"),
  ]);
  assert.match(waived.stdout, /block +pass +no-regressions is waived \(temp\)/);
  assert.match(tolerated.stdout, /block +pass +no rule blocks it/);
  for (const { code, stderr } of warned) {
    assert.equal(code, 0);
    assert.match(stderr, /waiver.yaml:\d+.*"no-regressions" waives every finding for ever/);
  }
});

Deno.test("on the tau2 pair, two calls come before get_user_details", { ignore: NO_CORPUS }, async () => {
  const records = {
    list: "simulations",
    case: "record.task_id",
    trace: "record.messages",
    passed: "record.reward_info.reward == 1",
  };
  const target = (side) => ({ kind: "trace", file: join(CORPUS, `trajectories/tau2-airline-${side}.json`), records });
  using folder = project({
    "driftgate.yaml": { project: "airline", targets: { baseline: target("before"), candidate: target("after") } },
  });
  const policy = join(COOKBOOK, "call-order.policy.yaml");
  const { json } = await folder.cli("check", "--baseline-target", "baseline", "--policy", policy, "--json");
  assert.deepEqual(
    json.findings.filter(({ rule }) => rule === "look-up-user-first").map(({ subject }) => subject),
    ["30/update_reservation_flights", "45/cancel_reservation"],
  );
});
