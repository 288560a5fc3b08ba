import assert from "node:assert/strict";
import { project } from "../support/cli.ts";

const model = (name) => `{ type: openai, model: ${name}, base_url: "http://127.0.0.1:1/v1" }`;
const suite = (candidate) =>
  `repeats: 3
provider: ${model("small")}
targets:
  baseline: { kind: prompt, text: "Be {{tone}}" }
  candidate: { kind: prompt, ${candidate} }
cases:
  - { id: a, variables: { tone: dry, topic: x }, assertions: [{ type: llm_rubric, value: Is polite }] }
  - { id: b, variables: { tone: warm }, assertions: [{ type: contains, value: x }] }`;

Deno.test("plan counts calls with no key, and warns when two things differ", async () => {
  using folder = project({ "driftgate.yaml": suite(`text: Be brief, provider: ${model("large")}`) });
  const { json } = await folder.cli("plan", "--json");
  assert.deepEqual([json.targets, json.cases, json.repeats, json.calls, json.grader_calls], [2, 2, 3, 12, 6]);
  assert.deepEqual(json.warnings.map(({ message }) => message), [
    '"baseline" and "candidate" differ in prompt and model',
  ]);
  assert.deepEqual(json.most, { calls: 2 * 2 * 33, grader_calls: 2 * 33, simulator_calls: 0 });
  const part = await folder.cli("plan", "-t", "baseline", "--filter", "tone=warm", "--repeat", "2");
  assert.match(part.stdout, /^1 target × 1 case × 2 repeats = 2 calls, and 0 grader calls/);
  assert.match(part.stdout, /samples further, up to 32 calls/);
  assert.equal(part.stderr, "");
  assert.doesNotMatch((await folder.cli("plan", "--confirm", "0")).stdout, /further/);
});

Deno.test("plan names the variable that one prompt uses and a case lacks", async () => {
  using folder = project({ "driftgate.yaml": suite('text: "About {{topic}}"') });
  const { code, stderr } = await folder.cli("plan");
  assert.equal(code, 2);
  assert.match(stderr, /"candidate".*"topic".*"b"/);
});

Deno.test("plan shows which lists multiply, and finds nothing confounded in a full matrix", async () => {
  using folder = project({
    "promptfooconfig.yaml": `prompts: ["A {{x}} {{y}}", "B {{x}}"]
providers:
  - { id: "openai:chat:small", config: { apiBaseUrl: "http://127.0.0.1:1/v1" } }
  - { id: "openai:chat:large", config: { apiBaseUrl: "http://127.0.0.1:1/v1" } }
tests: [{ vars: { x: [a, b, c], y: [d, e] }, assert: [{ type: contains, value: a }] }]`,
  });
  const { stdout, stderr } = await folder.cli("plan");
  assert.match(stdout, /^4 targets × 6 cases × 1 repeat = 24 calls[^]*3 x × 2 y/);
  assert.equal(stderr, "");
});
