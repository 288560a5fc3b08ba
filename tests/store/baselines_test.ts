import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { approved, blockers, call, saying, tracedFiles } from "../support/traced.ts";

const SPEC = { cases: [saying("a", "yes"), saying("b", "yes")], baseline: { a: "yes", b: "yes" } };

Deno.test("promote records who, why and what it replaced", async () => {
  using folder = await approved(SPEC);
  await folder.cli("run");
  await folder.cli("promote", "latest", "--actor", "ci", "--reason", "PR 42");
  await folder.cli("promote", "previous", "--baseline", "staging");
  const [first, second] = (await folder.cli("history", "--baseline", "production", "--json")).json.history;
  assert.deepEqual([second.actor, second.reason, second.previous_run_id], ["ci", "PR 42", first.run_id]);
  const { baselines } = (await folder.cli("baselines", "--json")).json;
  assert.deepEqual(baselines.map(({ name, target }) => [name, target]), [["production", "candidate"], [
    "staging",
    "baseline",
  ]]);
  assert.equal((await folder.cli("promote", "latest", "--baseline", "../escape")).code, 2);
  assert.equal(folder.read(".driftgate/.gitignore"), "*\n");
});

Deno.test("a baseline outlives its run, and one that was edited, cut or swapped is refused", async () => {
  using folder = await approved({ ...SPEC, candidate: { a: "no", b: "yes" } });
  Deno.removeSync(folder.path(".driftgate/runs"), { recursive: true });
  const { code, json } = await folder.cli("check", "--json");
  assert.equal(code, 1);
  const [{ name }] = Deno.readDirSync(folder.path(".driftgate/baselines"));
  const snapshot = `.driftgate/baselines/${name}`;
  const text = folder.read(snapshot);
  const swapped = folder.read(`.driftgate/runs/${json.change.candidate.run_id}.jsonl`);
  for (const tampered of [text.replace('"passed":true', '"passed":false'), text.slice(0, -200), swapped]) {
    folder.write({ [snapshot]: tampered });
    const { code, stderr } = await folder.cli("check");
    assert.equal(code, 2);
    assert.match(stderr, /integrity check/);
  }
});

Deno.test("processes that run and promote at once lose nothing", async () => {
  using folder = project(tracedFiles(SPEC));
  const runs = await Promise.all(Array.from({ length: 6 }, () => folder.cli("run", "--json")));
  const ids = runs.map(({ json }) => json.runs[0].id).sort();
  await Promise.all(ids.map((id) => folder.cli("promote", id)));
  const { history } = (await folder.cli("history", "--json")).json;
  assert.deepEqual(history.map(({ run_id }) => run_id).sort(), ids);
  history.forEach((event, i) => assert.equal(event.previous_run_id, history[i - 1]?.run_id));
});

Deno.test("every kind of REF finds its run", async () => {
  using folder = await approved(SPEC);
  const id = async (ref) => (await folder.cli("show", ref, "--json")).json.id;
  const first = await id("latest");
  await folder.cli("run");
  await folder.cli("export", "previous", "-o", "saved.jsonl");
  for (const ref of ["previous", "baseline", "baseline:production", "saved.jsonl", first, first.slice(0, -2)]) {
    assert.equal(await id(ref), first, ref);
  }
  assert.match((await folder.cli("show", "2")).stderr, /2 run ids start with it/);
  assert.match((await folder.cli("show", "production")).stderr, /did you mean "baseline:production"/);
  assert.match((await folder.cli("show", "latest", "--case", "a")).stdout, /Output: yes/);
});

Deno.test("two exports of the same behaviour differ in at most three lines, and survive CRLF", async () => {
  const agent = { kind: "agent", command: ["echo", '{"output":"yes, é"}'] };
  const cases = ["a", "b", "c", "d"].map((id) => saying(id, "yes"));
  using folder = project({ "driftgate.yaml": { project: "test", targets: { agent }, cases } });
  for (const file of ["one.jsonl", "two.jsonl"]) {
    await folder.cli("run");
    await folder.cli("export", "latest", "-o", file);
  }
  const [one, two] = ["one.jsonl", "two.jsonl"].map((file) => folder.read(file).split("\n"));
  assert.deepEqual(one.slice(1, -3), two.slice(1, -3));
  assert.match((await folder.cli("export", "latest", "-o", "driftgate.yaml")).stderr, /other than a run/);
  folder.write({ "one.jsonl": one.join("\r\n") });
  const { code, json } = await folder.cli("check", "--baseline", "one.jsonl", "--json");
  assert.equal(code, 0);
  assert.ok(json.change.summary.baseline.latency_p50_ms > 0);
});

Deno.test("a redacted export holds no text, and still gates regressions and drift", async () => {
  const reply = (output, card) => ({ output, trace: [call("pay", { card })] });
  using folder = await approved({
    cases: [
      {
        ...saying("a", "hushhush"),
        input: "my-private-question",
        metadata: { email: "private@a.test", ticket: "private" },
      },
      { ...saying("b", "hushhush"), metadata: { email: "private@b.test" } },
    ],
    baseline: { a: reply("hushhush", "4111-private"), b: reply("hushhush", "4111-private") },
    candidate: { a: reply("no", "4111-private"), b: reply("hushhush", "5500") },
  });
  const exporting = ["export", "baseline:production", "-o", "base.jsonl", "--redact"];
  const keyless = await folder.cli(...exporting);
  assert.deepEqual([keyless.code, /DRIFTGATE_REDACT_KEY is not set/.test(keyless.stderr)], [2, true]);

  folder.env = { DRIFTGATE_REDACT_KEY: "a-long-secret-for-this-test" };
  await folder.cli(...exporting);
  assert.doesNotMatch(folder.read("base.jsonl"), /private|hushhush|a-long-secret|ticket/);
  const { json } = await folder.cli("check", "--baseline", "base.jsonl", "--json");
  assert.deepEqual(blockers(json), ["no-regressions a"]);
  assert.deepEqual(json.change.drifts.map(({ case_id, paths }) => [case_id, paths]), [["b", ["card"]]]);
  folder.env = { DRIFTGATE_REDACT_KEY: "another-secret-for-this-test" };
  assert.equal((await folder.cli("check", "--baseline", "base.jsonl")).code, 2);
});
