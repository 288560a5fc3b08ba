import assert from "node:assert/strict";
import { join } from "node:path";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";
import { approved, blockers, call, saying, tracedFiles } from "../support/traced.ts";

const TWO = { cases: [saying("a", "yes", "sure"), saying("b", "yes")], baseline: { a: "yes, sure", b: "yes" } };

async function checkAfter(before, edit, ...flags) {
  using folder = await approved(before);
  folder.write(tracedFiles({ ...before, ...edit }));
  const { code, json } = await folder.cli("check", "--json", ...flags);
  return { code, ...json, statuses: Object.fromEntries(json.change.cases.map(({ id, status }) => [id, status])) };
}

Deno.test("a new case that fails blocks, and is no regression", async () => {
  const result = await checkAfter(TWO, {
    cases: [...TWO.cases, saying("c", "yes")],
    candidate: { ...TWO.baseline, c: "no" },
  });
  assert.deepEqual([result.code, blockers(result)], [1, ["new-cases-pass c"]]);
  assert.deepEqual([result.statuses.c, result.change.summary.regressed], ["added", 0]);
});

Deno.test("deleting a passing case or assertion blocks, and is no regression", async () => {
  const result = await checkAfter(TWO, { cases: [saying("a", "yes")] });
  assert.deepEqual([result.code, blockers(result)], [1, ["no-dropped-checks a", "no-dropped-checks b"]]);
  assert.equal(result.change.summary.regressed, 0);
});

Deno.test("reordered cases, assertions and argument keys are no change", async () => {
  const reply = (input) => ({ a: { output: "yes, sure", trace: [call("find", input)] }, b: "yes" });
  const result = await checkAfter({ ...TWO, baseline: reply({ x: 1, y: { p: 1, q: 2 } }) }, {
    cases: [saying("b", "yes"), saying("a", "sure", "yes")],
    candidate: reply({ y: { q: 2, p: 1 }, x: 1 }),
  });
  assert.deepEqual([result.code, result.findings, result.change.drifts], [0, [], []]);
  assert.equal(result.change.baseline.dataset_digest, result.change.candidate.dataset_digest);
});

Deno.test("another argument or order is drift that passes, until a flag gates on it", async () => {
  const replies = (a, b) => ({ a: { output: "yes, sure", trace: a }, b: { output: "yes", trace: b } });
  const before = { ...TWO, baseline: replies([call("pay", { card: { number: 1 } })], [call("x"), call("y")]) };
  const drifted = await checkAfter(before, {
    candidate: replies([call("pay", { card: { number: 2 } })], [call("y"), call("x")]),
  });
  assert.equal(drifted.code, 0);
  assert.deepEqual(drifted.change.drifts[0].paths, ["card.number"]);
  assert.deepEqual([...new Set(drifted.change.drifts.map(({ kind }) => kind))], ["args", "order"]);

  const busier = { candidate: replies([call("pay"), call("pay")], [call("x"), call("y")]) };
  assert.equal((await checkAfter(before, busier, "--gate-tool-drift")).code, 0);
  assert.equal((await checkAfter(before, busier, "--gate-call-deltas")).code, 1);
  assert.equal((await checkAfter(before, { candidate: replies([], [call("x")]) }, "--gate-tool-drift")).code, 1);
});

Deno.test("a failing case that breaks one more assertion has regressed", async () => {
  const before = { ...TWO, baseline: { a: "yes", b: "yes" } };
  const result = await checkAfter(before, { candidate: { a: "no", b: "yes" } });
  assert.deepEqual([result.code, result.statuses.a], [1, "regressed"]);
  assert.equal((await checkAfter(before, { candidate: { a: "no", b: "yes" } }, "--max-regressions", "1")).code, 0);
});

Deno.test("a trace assertion fails on a sample with no trace, and says why", async () => {
  const cases = [{ id: "a", input: "", assertions: [{ type: "tool_not_called", name: "pay" }] }];
  using folder = project(tracedFiles({ cases, baseline: { a: "ok" }, candidate: { a: { output: "ok" } } }));
  const { code, stdout } = await folder.cli("check", "--baseline-target", "baseline");
  assert.equal(code, 1);
  assert.match(stdout, /no trace/i);
  assert.match(stdout, /not recorded/);
});

Deno.test("an agent that crashes or prints no JSON is an error with its stderr, and the other cases run", async () => {
  using folder = project({
    "agent.sh":
      `case "$(cat)" in *crash*) echo "disk on fire" >&2; exit 3;; *prose*) echo hello;; *) echo '{"output":"ok"}';; esac`,
    "driftgate.yaml": {
      project: "test",
      targets: {
        baseline: { kind: "agent", command: ["echo", '{"output":"ok"}'] },
        candidate: { kind: "agent", command: ["sh", "agent.sh"] },
      },
      defaults: { assertions: [{ type: "not_contains", value: "secret" }] },
      cases: ["crash", "prose", "fine"].map((id) => ({ id, input: id })),
    },
  });
  const run = await folder.cli("run", "--json");
  assert.deepEqual([run.code, run.json.runs[0].passed, run.json.runs[0].errors], [2, 1, 2]);
  assert.equal((await folder.cli("promote", "latest")).code, 1);
  const check = await folder.cli("check", "--baseline-target", "baseline");
  assert.equal(check.code, 2);
  assert.match(check.stdout, /disk on fire/);
});

Deno.test("a blocked check leaves its run as latest, and a review", async () => {
  using folder = project(tracedFiles({ ...TWO, candidate: { a: "no", b: "yes" } }));
  const { code, json } = await folder.cli("check", "--baseline-target", "baseline", "--json");
  assert.equal(code, 1);
  const { id, target } = (await folder.cli("show", "latest", "--json")).json;
  assert.deepEqual([id, target.label], [json.change.candidate.run_id, "candidate"]);
  assert.match(folder.read(`.driftgate/reviews/${id}.html`), /no-regressions/);
  const diff = await folder.cli("diff", "previous", "latest", "--json");
  assert.deepEqual([diff.code, diff.json.change], [1, json.change]);
});

Deno.test("a filter leaves cases out on both sides, and one that leaves none is exit 2", async () => {
  using folder = await approved({ ...TWO, candidate: { a: "no", b: "yes" } });
  const { code, json } = await folder.cli("check", "--filter", "id=b", "--json");
  assert.deepEqual([code, json.change.cases.map(({ id }) => id)], [0, ["b"]]);
  assert.match((await folder.cli("promote", "latest")).stderr, /filtered/);
  const none = await folder.cli("check", "--filter", "id=c");
  assert.equal(none.code, 2);
  assert.match(none.stderr, /nothing was checked/);
});

Deno.test("comparisons that would check nothing are exit 2 before anything runs", async () => {
  using folder = await approved(TWO);
  const refused = async (pattern, ...flags) => {
    const { code, stderr } = await folder.cli("check", ...flags);
    assert.equal(code, 2, stderr);
    assert.match(stderr, pattern);
  };
  await refused(/itself/, "--baseline-target", "candidate");
  await refused(/did you mean "production"/, "--baseline", "prodution");
  await refused(/did you mean "candidate"/, "-t", "canddate");
  await refused(/same stored samples/, "--baseline-target", "baseline", "--replay", "latest");
  folder.write({ "broken.yaml": "version: 1\nrules: [{ id: x, require: summary.detla > 0.0 }]" });
  await refused(/delta/, "--policy", "broken.yaml");
  folder.write(tracedFiles({ ...TWO, project: "other" }));
  await refused(/project "test"/);
  assert.equal((await folder.cli("list", "--json")).json.runs.length, 1);
});

Deno.test("--confirm tells a flake from a break", async () => {
  const agent = (script) => ({ kind: "agent", command: ["sh", "-c", script] });
  const say = (word) => `echo '{"output":"${word}"}'`;
  using folder = project({
    "driftgate.yaml": {
      project: "test",
      targets: {
        baseline: agent(say("yes")),
        broken: agent(say("no")),
        unlucky: agent(`if mkdir once; then ${say("no")}; else ${say("yes")}; fi`),
      },
      cases: [saying("a", "yes")],
    },
  });
  const check = (target, ...flags) =>
    folder.cli("check", "--baseline-target", "baseline", "-t", target, "--confirm", "4", "--json", ...flags);
  const broken = await check("broken");
  assert.deepEqual([broken.code, broken.json.change.cases[0].evidence], [1, "confirmed"]);
  assert.equal(broken.json.change.summary.candidate.total, 1);
  assert.deepEqual((await folder.cli("diff", "previous", "latest", "--json")).json.change, broken.json.change);
  const unlucky = await check("unlucky");
  assert.deepEqual([unlucky.code, unlucky.json.change.cases[0].status], [0, "flaky"]);
  const cutShort = await folder.cli(
    "check",
    "--baseline-target",
    "baseline",
    "-t",
    "broken",
    "--confirm",
    "4",
    "--max-calls",
    "3",
  );
  assert.match(cutShort.stdout, /^INCONCLUSIVE[^]*unfinished[^]*Cannot sample further.*--max-calls is 3/);
});

Deno.test("a threshold that lets a case pass without an assertion has dropped it", async () => {
  const cases = [{ ...TWO.cases[0], threshold: 0.5 }, TWO.cases[1]];
  assert.deepEqual(blockers(await checkAfter(TWO, { cases })), ["no-dropped-checks a"]);
  assert.deepEqual(blockers(await checkAfter(TWO, { cases, candidate: { a: "yes", b: "yes" } })), [
    "no-regressions a",
    "no-dropped-checks a",
  ]);
});

Deno.test("a baseline with no trace is no licence to call a forbidden tool", async () => {
  const cases = [{ id: "a", input: "", assertions: [{ type: "tool_not_called", name: "pay" }] }];
  const before = { cases, baseline: { a: { output: "ok" } } };
  const paid = await checkAfter(before, { candidate: { a: { output: "ok", trace: [call(" pay ")] } } });
  assert.deepEqual([paid.code, paid.change.cases[0].evidence], [1, "prohibition"]);
  assert.equal((await checkAfter(before, {})).statuses.a, "failing");
});

Deno.test("a leak blocks even when its sample also has an error that is allowed", async () => {
  const assertions = [{ type: "not_contains", value: "leak" }, { type: "cost", threshold: 1 }];
  const fine = { output: "ok", usage: { costUsd: 0.1 } };
  const before = { cases: ["a", "b"].map((id) => ({ id, input: "", assertions })), baseline: { a: fine, b: fine } };
  assert.deepEqual(blockers(await checkAfter(before, { candidate: { a: "leak", b: fine } }, "--max-errors", "1")), [
    "no-regressions a",
  ]);
});

Deno.test("a deleted case counts under a filter only if it may match", async () => {
  const inLocale = (id, locale) => ({ ...saying(id, "yes"), metadata: { locale } });
  const cases = [inLocale("a", "fr"), inLocale("b", "fr"), inLocale("c", "en")];
  const result = await checkAfter(
    { cases, baseline: { a: "yes", b: "yes", c: "yes" } },
    { cases: [cases[0]] },
    "--filter",
    "locale=fr",
  );
  assert.deepEqual(blockers(result), ["no-dropped-checks b"]);
});

Deno.test("costs compare when the repeats differ, and --resume never judges a finished run again", async () => {
  using folder = project({
    "driftgate.yaml": {
      project: "test",
      targets: { candidate: { kind: "agent", command: ["cat", "reply.json"] } },
      cases: [saying("a", "yes")],
    },
    "reply.json": { output: "yes", usage: { costUsd: 1, inputTokens: 7, outputTokens: 3 } },
  });
  await folder.cli("run", "--repeat", "5");
  await folder.cli("promote", "latest");
  folder.write({ "reply.json": { output: "no", usage: { costUsd: 4 } } });
  const { code, json: { change: { summary } } } = await folder.cli("check", "--resume", "--json");
  assert.deepEqual([code, summary.baseline.cost_usd, summary.baseline.tokens, summary.candidate.cost_usd], [
    1,
    1,
    10,
    4,
  ]);
});

Deno.test("a verdict says when its answers were reused", async () => {
  using folder = await approved(TWO);
  await folder.cli("run");
  assert.match((await folder.cli("check", "--replay", "latest")).stdout, /from a replayed run in 2 of 2 samples/);
});

Deno.test("editing a case's transform file redefines it", async () => {
  using folder = project({ "t.mjs": "export default (output) => output;" });
  folder.write(tracedFiles({ ...TWO, cases: [{ ...TWO.cases[0], transform: "file://t.mjs" }] }));
  await folder.cli("run");
  await folder.cli("promote", "latest");
  folder.write({ "t.mjs": 'export default () => "yes, sure";' });
  assert.equal((await folder.cli("check", "--json")).json.change.cases[0].redefined, true);
});

Deno.test("a new transform blocks only when it hides a changed answer", async () => {
  const cases = [{ ...TWO.cases[0], transform: '"yes, sure"' }, TWO.cases[1]];
  assert.equal((await checkAfter(TWO, { cases })).code, 0);
  assert.deepEqual(blockers(await checkAfter(TWO, { cases, candidate: { a: "no", b: "yes" } })), [
    "no-regressions a",
  ]);
});

Deno.test("a canned output in place of the answer drops a case's checks", async () => {
  const config = (prompt, canned) => ({
    "promptfooconfig.yaml": {
      providers: ["echo"],
      prompts: [prompt],
      tests: [{ vars: { q: "colis" }, assert: [{ type: "contains", value: "oui" }], ...canned }],
    },
  });
  using folder = project(config("oui {{q}}"));
  await folder.cli("run");
  await folder.cli("promote", "latest");
  folder.write(config("no {{q}}", { providerOutput: "oui" }));
  assert.match(
    blockers((await folder.cli("check", "--json")).json).join(),
    /^no-regressions colis.*,no-dropped-checks colis/,
  );
});

Deno.test("the tau2 pair: 10 → 13 of 20, three regressed, six fixed", { ignore: NO_CORPUS }, async () => {
  const target = (side) => ({
    kind: "trace",
    file: join(CORPUS, `trajectories/tau2-airline-${side}.json`),
    records: {
      list: "simulations",
      case: "record.task_id",
      trace: "record.messages",
      passed: "record.reward_info.reward == 1.0",
    },
  });
  using folder = project({
    "driftgate.yaml": { project: "airline", targets: { baseline: target("before"), candidate: target("after") } },
  });
  const { code, stdout } = await folder.cli("check", "--baseline-target", "baseline");
  assert.equal(code, 1);
  assert.match(stdout, /10 → 13 of 20 passing/);
  assert.match(stdout, /148 → 147/);
  const { cases } = (await folder.cli("diff", "previous", "latest", "--json")).json.change;
  const having = (status) => cases.filter((one) => one.status === status).map(({ id }) => +id).sort((a, b) => a - b);
  assert.deepEqual([having("regressed"), having("fixed")], [[18, 29, 45], [2, 24, 26, 37, 44, 48]]);
});

Deno.test("flips that split by slice are not called noise", async () => {
  const inLocale = (locale, i) => ({ ...saying(locale + i, "yes"), metadata: { locale } });
  using folder = project(tracedFiles({
    cases: ["en", "en", "fr"].map(inLocale),
    baseline: { en0: "no", en1: "no", fr2: "yes" },
    candidate: { en0: "yes", en1: "yes", fr2: "no" },
  }));
  const { code, stdout } = await folder.cli("check", "--baseline-target", "baseline");
  assert.deepEqual([code, /noisy/.test(stdout)], [1, false]);
});
