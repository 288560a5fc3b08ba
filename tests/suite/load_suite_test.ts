import assert from "node:assert/strict";
import { findSuite } from "../../suite/find_suite.ts";
import { readGateSettings } from "../../suite/gate_settings.ts";
import { defineSuite, loadSuite } from "../../suite/mod.ts";
import { firstTurn } from "../../runners/turn.ts";
import { compilePrompt } from "../../suite/render_prompt.ts";
import { project } from "../support/cli.ts";
import { AGENT, assertAllMatch, load, problemsOf } from "./loading.ts";

const CASE = "cases: [{ id: a, input: hi }]\n";

Deno.test("a suite gets its defaults, files and .env from its own folder", async () => {
  using folder = project({
    "evals/driftgate.yaml": `
policy: release.policy.yaml
defaults: { variables: { plan: free, faq: "file://faq.md" }, assertions: [{ type: not_contains, value: secret }] }
targets:
  constructor: { kind: agent, command: [sleep, 1], instructions: faq.md, tools: [find, { name: pay, effect: write }] }
cases:
  - { id: 7, variables: { plan: pro, __proto__: x, order: "file://order.json" }, assertions: [{ type: contains, value: a }] }`,
    "evals/faq.md": "one\r\ntwo\r\n",
    "evals/order.json": { id: 1 },
    "evals/.env": 'export KEY="a b" # note\n',
  });
  const suite = await loadSuite(findSuite(folder.path("evals")));
  assert.deepEqual([suite.project, suite.policy], ["evals", folder.path("evals/release.policy.yaml")]);
  assert.deepEqual(suite.env, { KEY: "a b" });
  const [{ label, command, instructions, tools }] = suite.targets;
  assert.deepEqual([label, command, instructions], ["constructor", ["sleep", "1"], "one\ntwo\n"]);
  assert.deepEqual(tools, [{ name: "find" }, { name: "pay", effect: "write" }]);
  const [{ id, variables, assertions }] = suite.cases;
  assert.equal(id, "7");
  assert.equal(JSON.stringify(variables), '{"plan":"pro","faq":"one\\ntwo","__proto__":"x","order":{"id":1}}');
  assert.deepEqual(assertions.map(({ label }) => label), ['not_contains "secret"', 'contains "a"']);
});

Deno.test("every problem is reported at once, with its place and the nearest name", async () => {
  const problems = await problemsOf({
    "driftgate.yaml": `repeets: 2
targets:
  a: { kind: agent, command: [x], tols: [find] }
  b: { kind: agent, command: [x], tools: [find, find] }
  c: { kind: prompt, file: promt.md, provider: { type: mock } }
  d: { kind: prompt, file: prompt.md, provider: { type: mock } }
  e: { kind: htpp }
cases:
  - id: one
    assertions: [{ type: contians, value: x }, { type: regex, value: "(" }]
  - id: one
    targets: [f]
  - { id: 1.10 }
  - { id: four, variables: [x] }
  - file: case.csv`,
    "prompt.md": "Hello\n{{ name | uper }}",
    "cases.csv": "",
  });
  assertAllMatch(problems, [
    /^driftgate.yaml:1:1 unknown key "repeets" .*"repeats"/,
    /:3:35 unknown key "tols" .*"tools"/,
    /:4:49 the tool "find" is declared twice/,
    /:5:28 the prompt file .* does not exist .*"prompt.md"/,
    /:7:14 "kind" cannot be "htpp" .*"http"/,
    /:10:26 .*"contians".*"contains"/,
    /:10:48 .*regular expression/i,
    /:11:9 two cases have the id "one" .*driftgate.yaml:9:9/,
    /:12:15 there is no target "f"/,
    /:13:11 .*put it in quotes/,
    /:14:28 "variables" must be a mapping, not a list/,
    /:15:11 the dataset .* does not exist .*"cases.csv"/,
    /^prompt.md:2:11 there is no filter "uper"/,
  ]);
});

Deno.test("a suite that would check nothing, or not what it seems to, is refused", async () => {
  const refusals = [
    ["", /it is empty/],
    ["- a", /must be a mapping/],
    [AGENT, /has no case/],
    [`${AGENT}cases: []`, /:2:8 it has no case/],
    [`${AGENT}tests: [{ vars: {} }]`, /unknown key "tests"/],
    [CASE, /has no target/],
    [`${AGENT}cases: [{ assertions: [{ type: llm_rubric, value: "Names {{city}}" }] }]`, /:2:9 .*uses "city"/],
    [
      `${AGENT}cases: [{ variables: { pin: 1 }, assertions: [{ type: contains, value: "{{variables.pim}}" }] }]`,
      /uses "pim".*did you mean "pin"/,
    ],
    [`${AGENT}cases: [{ variables: { assertions: [{ type: contains, value: a }] } }]`, /:2:24 .*indent/],
    [`${AGENT}slices: [locael]\ncases: [{ metadata: { locale: fr } }]`, /:2:10 no case has "locael".*"locale"/],
    [`targets: { a: { kind: prompt, text: hi } }\n${CASE}`, /:1:12 the prompt target "a" has no provider/],
    [`provider: { model: gpt-5 }\ntargets: { a: { kind: prompt, text: hi } }\n${CASE}`, /"type" is missing/],
    [`${AGENT}cases: [{ variables: { pin: "1" }, assertions: [{ type: not_contains, value: "{{pin}}" }] }]`, /braces/],
  ];
  for (const [text, expected] of refusals) assertAllMatch(await problemsOf({ "driftgate.yaml": text }), [expected]);
});

Deno.test("promptdiff's configs load, and falling back on the mock is said", async () => {
  const cases = "cases: [{ id: a, input: hi, assertions: [{ type: max_steps, value: 4, step_type: all }] }]";
  const older = await load({ "any.yml": `project: p\nprompts: { baseline: v1.md }\n${cases}`, "v1.md": "{{input}}" });
  assert.deepEqual(older.targets[0].provider, { type: "mock" });
  assert.match(older.warnings[0].message, /the mock answers/);
  for (const [provider, warnings] of [["{ type: mock }", 1], ["{ type: mock, responses: [{ output: a }] }", 0]]) {
    const text = `provider: ${provider}\nprompts: { a: v1.md, b: v1.md }\n${cases}`;
    assert.equal((await load({ "any.yml": text, "v1.md": "hi" })).warnings.length, warnings);
  }
  const newer = await load({
    "promptdiff.config.yml": `project: p
provider: { type: openrouter, header_env: {} }
targets:
  a: { kind: prompt, file: v1.md }
  b: { kind: http, url: "http://127.0.0.1:1/", body: { message: "{{input}}" }, tools: [] }
  c: { kind: trace, file: "{{case.id}}.jsonl", format: jsonl, response: { trace_path: steps } }
${cases}`,
    "v1.md": "hi",
  });
  const [prompt, http, trace] = newer.targets;
  assert.deepEqual([prompt.provider.type, http.method, http.tools, trace.format], [
    "openrouter",
    "POST",
    [],
    "jsonl",
  ]);
  assert.deepEqual(newer.warnings, []);
});

Deno.test("a prompt is the system message, the user message or a whole chat", async () => {
  const suite = await load({
    "driftgate.yaml": `provider: { type: mock }\n${CASE}targets:
  plain: { kind: prompt, text: "Be {{tone}}" }
  yaml: { kind: prompt, file: chat.yaml }
  loop: { kind: prompt, file: chat.json }`,
    "chat.yaml": "- { role: system, content: 'Be {{ tone | default(\"kind\") }}' }",
    "chat.json": '[{% for role in ["system"] %}{"role": {{ role | dump }}, "content": "Be {{tone}}"}{% endfor %}]',
  });
  const variables = { tone: '"dry"\n\\' };
  const content = `Be ${variables.tone}`;
  const prompts = await Promise.all(suite.targets.map(({ prompt }) => compilePrompt(prompt)));
  for (const prompt of prompts) {
    const expected = [{ role: "system", content }, { role: "user", content: "hi" }];
    assert.deepEqual(prompt.messages(firstTurn({ id: "a", input: "hi", variables })), expected);
  }
  assert.deepEqual(prompts[0].messages(firstTurn({ id: "a", variables })), [{ role: "user", content }]);
  assert.deepEqual(prompts.map((prompt) => prompt.missing({ id: "a", variables: {} })), [["tone"], [], ["tone"]]);
});

Deno.test("a prompt target names a registry version, beside the suite or in the working directory", async () => {
  const suiteOf = (ref) =>
    `provider: { type: mock }\ntargets: { a: { kind: prompt, prompt: ${ref} } }
cases: [{ variables: { name: Ann }, assertions: [{ type: equals, value: "Hi Ann {{x}}" }] }]`;
  using folder = project({
    "p.md": "Hi ${name} {{x}}",
    "sub/good.yaml": suiteOf("hi@current"),
    "bad.yaml": suiteOf("hi@curent"),
  });
  await folder.cli("prompt", "add", "hi", "p.md");
  assert.equal((await folder.cli("run", "-c", "sub/good.yaml", "--json")).json.runs[0].passed, 1);
  const bad = await folder.cli("plan", "-c", "bad.yaml");
  assert.equal(bad.code, 2);
  assert.match(bad.stderr, /bad.yaml:2:39[^]*did you mean "current"/);
});

Deno.test("gate settings come from the text alone", () => {
  const text = "policy: p.yaml\ntargets: { a: { kind: prompt, file: gone.md, tools: [{ name: pay, effect: write }] } }";
  const settings = { policy: "/repo/p.yaml", tools: { a: [{ name: "pay", effect: "write" }] } };
  const { policy, tools } = readGateSettings(text, "/repo/driftgate.yaml");
  assert.deepEqual({ policy, tools }, settings);
  assert.deepEqual(readGateSettings("tests: []\nslices: [locale]", "promptfooconfig.yaml").slices, ["locale"]);
  assert.throws(() => readGateSettings("polcy: p.yaml", "driftgate.yaml"), /unknown key "polcy"/);
});

Deno.test("defineSuite takes functions, names a bad field, and leaves its argument alone", async () => {
  const call = () => Promise.resolve("hi");
  const cases = [{ input: "hi" }];
  const suite = await defineSuite({ targets: { a: call, b: { kind: "function", call, tools: ["find"] } }, cases });
  assert.deepEqual(suite.targets.map((target) => [target.call, target.tools]), [[call, undefined], [call, [{
    name: "find",
  }]]]);
  assert.deepEqual(cases, [{ input: "hi" }]);
  await assert.rejects(defineSuite({ targets: { a: call }, cases: [{ inptu: "hi" }] }), /suite.cases\[0\].inptu: /);
});
