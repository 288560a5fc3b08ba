// Checks that would be green, though they miss what their author meant them to catch.
import assert from "node:assert/strict";
import { repository, TRUSTING } from "./pull_request.ts";

const AGAINST = ["--against", "main"];
const cases = [{ id: "one", input: "ok?", assertions: [{ type: "contains", value: "ok" }] }];
const reply = (...tools) => ({ output: "ok", trace: tools.map((name) => ({ type: "tool", name, input: {} })) });
const suite = (target, more) => ({
  project: "shop",
  targets: { agent: { kind: "agent", command: ["cat", "reply.json"], ...target } },
  cases,
  ...more,
});

Deno.test("an agent that declares no tools may not call one, even if the change deletes its list", async () => {
  using folder = await repository({ "driftgate.yaml": suite({ tools: [] }), "reply.json": reply() });
  assert.equal((await folder.check(...AGAINST)).code, 0);
  folder.write({ "reply.json": reply("refund") });
  const { blockers, json } = await folder.check(...AGAINST);
  assert.deepEqual(blockers, ["no-new-undeclared-tools refund"]);
  assert.deepEqual(json.change.violations.map(({ kind }) => kind), ["undeclared_tool"]);
  folder.write({ "driftgate.yaml": suite() });
  for (const flags of [AGAINST, TRUSTING]) assert.deepEqual((await folder.check(...flags)).blockers, blockers);
});

Deno.test("a waiver for one case does not excuse a baseline that crashed", async () => {
  using folder = await repository({
    "driftgate.yaml": suite({}, { policy: "policy.yaml" }),
    "policy.yaml": { exceptions: [{ rule: "exam-applies", subject: "one", reason: "It was renamed" }] },
  });
  folder.write({ "reply.json": reply() });
  const { code, stderr } = await folder.cli("check", ...AGAINST);
  assert.equal(code, 2);
  assert.match(stderr, /Cannot run the baseline/);
});

Deno.test("a baseline that gave no answer is no pass under a policy without exam-applies", async () => {
  const on = (provider) => ({
    ...suite({}, { provider, policy: "policy.yaml" }),
    targets: { agent: { kind: "prompt", text: "Help." } },
  });
  const gone = { type: "openai-compatible", base_url: "http://127.0.0.1:9", model: "old", api_key_env: "UNSET_KEY" };
  using folder = await repository({
    "driftgate.yaml": on(gone),
    "policy.yaml": { extends: [], rules: [{ id: "mine", each: "cases", require: 'case.status != "regressed"' }] },
  });
  folder.write({ "driftgate.yaml": on({ type: "mock" }) });
  const { code, json } = await folder.check(...AGAINST);
  assert.deepEqual([code, json.causes.map(({ kind }) => kind)], [2, ["nothing_compared"]]);
});

Deno.test("a promptdiff config's edited prompt is not judged on a mock that ignores it", async () => {
  const config = { project: "shop", prompts: { candidate: "prompt.md" }, cases };
  using folder = await repository({ "promptdiff.config.yml": config, "prompt.md": "Be kind." });
  await folder.export();
  folder.write({ "prompt.md": "Be rude." });
  for (const flags of [AGAINST, ["--baseline", "baseline.jsonl"]]) {
    const { code, stderr } = await folder.cli("check", ...flags);
    assert.equal(code, 2);
    assert.match(stderr, /the mock echoes each input/);
  }
  folder.write({ "promptdiff.config.yml": { ...config, provider: { responses: [{ output: "ok" }] } } });
  assert.equal((await folder.check(...AGAINST)).code, 0);
});

Deno.test("a misspelt type in a table stops the check, since its case could never block", async () => {
  using folder = await repository({
    "promptfooconfig.yaml": { prompts: ["{{q}}"], providers: ["echo"], tests: "file://tests.csv" },
    "tests.csv": "q,__expected\nkind,not-contians: rude\nfine,contains: fine\n",
  });
  const { code, stderr } = await folder.cli("check", ...AGAINST);
  assert.equal(code, 2);
  assert.match(stderr, /tests.csv:2[^]*did you mean "not-contains:"/);
});

Deno.test("diff refuses a run whose ban misspells the tool that it called, as run did", async () => {
  const banned = (name) => suite({}, { defaults: { assertions: [{ type: "tool_not_called", name }] } });
  using folder = await repository({ "driftgate.yaml": banned("issue_refnd"), "reply.json": reply() });
  const before = (await folder.cli("run", "--json")).json.runs[0].id;
  assert.equal((await folder.cli("diff", before, "latest")).code, 0);
  folder.write({ "reply.json": reply("issue_refund") });
  for (const command of [["run"], ["diff", before, "latest"]]) {
    const { code, stderr } = await folder.cli(...command);
    assert.equal(code, 2);
    assert.match(stderr, /"issue_refnd"[^]*did you mean "issue_refund"/);
  }
  const withAdmin = banned("issue_refnd");
  withAdmin.targets.admin = { ...withAdmin.targets.agent, tools: ["issue_refnd"] };
  folder.write({ "driftgate.yaml": withAdmin });
  assert.equal((await folder.cli("run", "-t", "agent")).code, 0);
  assert.equal((await folder.cli("diff", before, "latest")).code, 0);
});

Deno.test("the review of a reworded case shows both questions, and that of a regraded one only its own", async () => {
  using folder = await repository({ "driftgate.yaml": suite(), "reply.json": reply() });
  const pageAfter = async (edit) => {
    folder.write({ "driftgate.yaml": suite({}, { cases: [{ ...cases[0], ...edit }] }) });
    assert.equal((await folder.check(...AGAINST, "-o", "review.html")).code, 0);
    return Deno.readTextFileSync(folder.path("review.html"));
  };
  assert.match(await pageAfter({ input: "ok now?" }), /ok\?[^]*Another form of the case[^]*ok now\?/);
  const assertions = [...cases[0].assertions, { type: "not_contains", value: "no" }];
  assert.doesNotMatch(await pageAfter({ assertions }), /Another form of the case/);
});

Deno.test("show counts an edited case once", async () => {
  using folder = await repository({ "driftgate.yaml": suite(), "reply.json": reply() });
  folder.write({ "driftgate.yaml": suite({}, { cases: [{ ...cases[0], input: "ok now?" }] }) });
  assert.equal((await folder.check(...AGAINST)).code, 0);
  assert.match((await folder.cli("show", "latest")).stdout, /Samples +1 passed, 0 failed[^]*one~\w+ +1\/1 +old form/);
});
