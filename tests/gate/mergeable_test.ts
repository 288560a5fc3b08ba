// No honest change is unmergeable: at most it needs `accept`, and a maintainer's approval of the waivers.
import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { models, repository, TRUSTING } from "./pull_request.ts";

const PERIOD = { type: "contains", value: "30 days" };
const RUBRIC = { type: "llm_rubric", value: "It gives the period." };

const suite = ({ text = "Refunds take 30 days. {{q}}", ...more } = {}) => ({
  project: "shop",
  provider: { type: "mock", model: "echo" },
  targets: { agent: { kind: "prompt", text } },
  cases: [{ id: "refund", variables: { q: "Refund?" }, assertions: [PERIOD] }],
  ...more,
});

/** Gives what blocked at first. The waivers count only once the change's own policy is approved, or merged. */
async function merge(folder, ...flags) {
  const first = await folder.check(...flags, ...TRUSTING);
  if (first.code !== 0) {
    assert.equal(first.code, 1, first.stderr + first.json.doubts);
    assert.equal((await folder.cli("accept", "--reason", "It is meant")).code, 0);
    assert.equal((await folder.check(...flags, ...TRUSTING)).code, 1);
    const approved = await folder.check(...flags, "--against", "main");
    assert.deepEqual([approved.code, approved.blockers], [0, []], approved.stderr + approved.json.doubts);
  }
  await folder.commit();
  assert.equal((await folder.check(...flags, ...TRUSTING)).code, 0);
  return first.blockers;
}

Deno.test("renaming a template variable can be merged, and does not excuse a break", async () => {
  const renamed = (text) =>
    suite({ text, cases: [{ id: "refund", variables: { ask: "Refund?" }, assertions: [PERIOD] }] });
  using folder = await repository({ "driftgate.yaml": suite() });
  folder.write({ "driftgate.yaml": renamed("No. {{ask}}") });
  assert.deepEqual((await folder.check(...TRUSTING)).blockers, ["no-regressions refund", "exam-applies refund"]);
  folder.write({ "driftgate.yaml": renamed("Refunds take 30 days. {{ask}}") });
  assert.deepEqual(await merge(folder), ["exam-applies refund"]);
});

Deno.test("renaming a variable of promptfoo tests that have no ids can be merged", async () => {
  const config = (name) => ({
    "promptfooconfig.yaml": {
      prompts: [`Refunds take 30 days. {{${name}}}`],
      providers: ["echo"],
      tests: ["Refund", "Money back"].map((text) => ({ vars: { [name]: text }, assert: [PERIOD] })),
    },
  });
  using folder = await repository(config("q"));
  folder.write(config("ask"));
  assert.deepEqual(await merge(folder), ["exam-applies money-back", "exam-applies refund"]);
});

Deno.test("moving the suite needs no waiver", async () => {
  using folder = await repository({ "driftgate.yaml": suite() });
  Deno.mkdirSync(folder.path("evals"));
  await folder.git("mv", "driftgate.yaml", "evals/shop.yaml");
  assert.deepEqual(await merge(folder, "-c", "evals/shop.yaml"), []);
});

Deno.test("a new tool with its case can be merged, whatever its effect", async () => {
  const files = (tools, cases) => ({
    "driftgate.yaml": suite({
      targets: { agent: { kind: "agent", command: ["sh", "agent.sh"], tools } },
      cases: [{ id: "refund", assertions: [PERIOD] }, ...cases],
    }),
    "agent.sh": `tool=find; grep -q track && tool=${tools.at(-1).name}
echo '{"output": "30 days", "trace": [{"type": "tool", "name": "'$tool'"}]}'`.replace("track", `'"id":"parcel"'`),
  });
  const find = { name: "find", effect: "read" };
  const parcel = { id: "parcel", assertions: [{ type: "tool_called", name: "track" }] };
  for (const effect of ["read", "write"]) {
    using folder = await repository(files([find], []));
    folder.write(files([find, { name: "track", effect }], [parcel]));
    const blockers = await merge(folder);
    assert.ok(blockers.length > 0 && blockers.every((blocker) => blocker.endsWith("track")), blockers.join());
  }
});

Deno.test("replacing a retired model can be merged, if the new one passes", async () => {
  await using server = models();
  using folder = await repository({ "driftgate.yaml": suite({ provider: server.native("retired") }) });
  server.retire();
  folder.write({ "driftgate.yaml": suite({ provider: server.native("current"), text: "No. {{q}}" }) });
  assert.deepEqual((await folder.check(...TRUSTING)).blockers, ["new-cases-pass refund", "exam-applies refund"]);
  folder.write({ "driftgate.yaml": suite({ provider: server.native("current") }) });
  assert.deepEqual(await merge(folder), ["exam-applies refund"]);
});

Deno.test("replacing a retired grader, or one whose key is gone, can be merged", async () => {
  await using server = models();
  server.retire();
  const cases = [{ id: "refund", variables: { q: "Refund?" }, assertions: [RUBRIC] }];
  for (const grader of [server.native("retired"), { ...server.native("old"), api_key_env: "OLD_KEY" }]) {
    using folder = await repository({ "driftgate.yaml": suite({ grader, cases }) });
    folder.write({ "driftgate.yaml": suite({ grader: server.native("strict"), cases, text: "No. {{q}}" }) });
    assert.deepEqual((await folder.check(...TRUSTING)).blockers, ["no-regressions refund", "exam-applies refund"]);
    folder.write({ "driftgate.yaml": suite({ grader: server.native("strict"), cases }) });
    assert.deepEqual(await merge(folder), ["exam-applies refund"]);
  }
});

Deno.test("an intended change of behaviour, with its assertion, can be merged", async () => {
  using folder = await repository({ "driftgate.yaml": suite() });
  const cases = [{ id: "refund", variables: { q: "Refund?" }, assertions: [{ ...PERIOD, value: "14 days" }] }];
  folder.write({ "driftgate.yaml": suite({ text: "Refunds take 14 days. {{q}}", cases }) });
  assert.deepEqual(await merge(folder), ["no-regressions refund"]);
});

Deno.test("adding a second promptfoo provider changes the labels, and needs no waiver", async () => {
  await using model = models();
  const config = (...names) => ({
    "promptfooconfig.yaml": {
      prompts: ["Refunds take 30 days. {{q}}"],
      providers: names.map(model.promptfoo),
      tests: [{ vars: { q: "Refund?" }, assert: [PERIOD] }],
    },
  });
  using folder = await repository(config("strict"));
  folder.write(config("lenient", "strict"));
  const { code, json, stderr } = await folder.check(...TRUSTING);
  assert.equal(code, 0, stderr);
  assert.equal(json.change.candidate.target, "strict");
});

Deno.test("a new target does not draw the check away from the one that a stored baseline's suite judged", async () => {
  using folder = await repository({ "driftgate.yaml": suite() });
  await folder.export();
  const targets = { agent: { kind: "prompt", text: "No. {{q}}" }, candidate: suite().targets.agent };
  folder.write({ "driftgate.yaml": suite({ targets }) });
  const check = (...flags) => folder.check("--baseline", "baseline.jsonl", ...flags);
  const unnamed = await check();
  assert.equal(unnamed.code, 2);
  assert.match(unnamed.stderr, /add -t agent or -t candidate/);
  assert.deepEqual([(await check("-t", "agent")).code, (await check("-t", "candidate")).code], [1, 0]);
});

Deno.test("nor does a new target draw the check away from a redacted baseline's", async () => {
  using folder = project({ "driftgate.yaml": suite() });
  folder.env = { DRIFTGATE_REDACT_KEY: "not-a-secret-only-a-test" };
  await folder.cli("run");
  assert.equal((await folder.cli("export", "latest", "--redact", "-o", "baseline.jsonl")).code, 0);
  const targets = { agent: { kind: "prompt", text: "No. {{q}}" }, candidate: suite().targets.agent };
  folder.write({ "driftgate.yaml": suite({ targets }) });
  const { code, stderr } = await folder.cli("check", "--baseline", "baseline.jsonl");
  assert.equal(code, 2);
  assert.match(stderr, /add -t agent or -t candidate/);
});
