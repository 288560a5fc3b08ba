// What configs in public repositories often hold.
import assert from "node:assert/strict";
import { loadSuite } from "../../../suite/load_suite.ts";
import { project } from "../../support/cli.ts";
import { modelServer } from "../../support/model_server.ts";

const BASE = { prompts: ["{{text}}"], providers: ["echo"], tests: [{ vars: { text: "a" } }] };

async function load(config, files = {}) {
  using folder = project({ "promptfooconfig.yaml": { ...BASE, ...config }, ...files });
  return await loadSuite(folder.path("promptfooconfig.yaml"));
}

async function run(config, { files, env } = {}) {
  using folder = project({ "promptfooconfig.yaml": { ...BASE, ...config }, ...files });
  folder.env = { OPENAI_API_KEY: "sk-test-12345", OPENAI_BASE_URL: "http://127.0.0.1:9", ...env };
  return await folder.cli("run", "--all", "--json");
}

Deno.test("notes change nothing, and any other key that promptfoo ignores gets one warning", async () => {
  const check = { type: "contains", value: "a" };
  const plain = await load({ tests: [{ vars: { text: "a" }, assert: [check] }, { vars: { text: "b" } }] });
  const noted = await load({
    extensions: [],
    redteam: { plugins: ["pii"] },
    evaluateOptions: { interactiveProviders: false },
    prompts: [{ raw: "{{text}}", description: "The first" }],
    providers: [{ id: "http://127.0.0.1:9", config: { timeout: 5000, stateful: false } }],
    defaultTest: { options: { timeout: 5000 } },
    tests: [
      { name: "A", owner: "bo", vars: { text: "a" }, assert: [{ ...check, description: "Says a", name: "a" }] },
      { name: "B", owner: "al", vars: { text: "b" } },
    ],
  });
  const ids = ({ cases }) => cases.map(({ id, assertions }) => [id, assertions.map(({ id }) => id)]);
  assert.deepEqual(ids(noted), ids(plain));
  assert.deepEqual(noted.warnings.map(({ message }) => /"(\w+)"/.exec(message)[1]), ["timeout", "timeout", "owner"]);
});

Deno.test("every unsupported assertion is reported at once, and each only once", async () => {
  const set = { type: "assert-set", assert: [{ type: "is-sql" }, { type: "meteor" }] };
  const { code, stderr } = await run({
    defaultTest: { assert: [{ type: "webhook" }] },
    tests: [{ vars: { text: ["a", "b"] }, assert: [{ type: "moderation" }, set, { type: "ruby" }] }, BASE.tests[0]],
  });
  assert.equal(code, 2);
  const named = Array.from(stderr.matchAll(/the assertion type "(.+?)" is not supported/g), ([, type]) => type);
  assert.deepEqual(named.sort(), ["is-sql", "meteor", "moderation", "ruby", "webhook"]);
});

Deno.test("contains-json asks for JSON, where promptfoo also takes YAML and unclosed braces", async () => {
  const texts = ['So: {"name": "Bo"}', "{name: 'Bo'}", '{"name": "Bo"'];
  const { json } = await run({ tests: [{ vars: { text: texts }, assert: [{ type: "contains-json" }] }] });
  assert.deepEqual([json.runs[0].passed, json.runs[0].failed], [1, 2]);
});

Deno.test("paths start at basePath, and assertions and variables may come from files that the config names", async () => {
  const tests = [{ vars: { text: "{{env.CITY}}" }, assert: ["file://checks.yaml"] }];
  const files = { "evals/checks.yaml": [{ type: "equals", value: "{{ env.CITY }}" }], "evals/ci.env": "CITY=Oslo\n" };
  const { cases: [only] } = await load({ basePath: "evals", commandLineOptions: { envPath: "ci.env" }, tests }, files);
  assert.deepEqual([only.variables.text, only.assertions[0].spec.value], ["Oslo", "Oslo"]);
});

Deno.test("a grader that is named like a listed provider is called at that provider's address", async () => {
  await using elsewhere = modelServer();
  await using gateway = modelServer(() => '{"pass": true}');
  const providers = [{ id: "openai:chat:m", label: "local", config: { apiBaseUrl: gateway.url } }];
  const rubric = { type: "llm-rubric", value: "Is kind" };
  const tests = [{ vars: { text: "a" }, assert: [rubric, { ...rubric, value: "Is brief", provider: "local" }] }];
  const config = { providers, tests, defaultTest: { options: { provider: "openai:chat:m" } } };
  const { code, stderr } = await run(config, { env: { OPENAI_BASE_URL: elsewhere.url } });
  assert.equal(code, 0, stderr);
  assert.deepEqual([gateway.requests.length, elsewhere.requests.length], [3, 0]);
});

Deno.test("a test's own provider or model settings make a target that runs only such tests", async () => {
  await using server = modelServer();
  const model = (name) => ({ id: `openai:chat:${name}`, config: { apiBaseUrl: server.url, temperature: 0.1 } });
  const tests = [
    { vars: { text: "plain" } },
    { vars: { text: "same" }, options: { temperature: 0.5 } },
    { vars: { text: "hot" }, options: { temperature: 1 } },
    { vars: { text: "hot too" }, options: { temperature: 1 } },
    { vars: { text: "own" }, provider: model("other") },
  ];
  const { json } = await run({ providers: [model("usual")], defaultTest: { options: { temperature: 0.5 } }, tests });
  assert.deepEqual(
    json.runs.map(({ target, passed }) => [target, passed]),
    [["prompt1", 2], ["prompt1+temperature", 2], ["prompt1+other", 1]],
  );
  assert.deepEqual(
    server.requests.map(({ body }) => `${body.messages[0].content} ${body.model} ${body.temperature}`).sort(),
    ["hot too usual 1", "hot usual 1", "own other 0.5", "plain usual 0.5", "same usual 0.5"],
  );
});

Deno.test("a variable that only some tests give is empty in the others, unless it is misspelt", async () => {
  const prompts = ["{{text}}[{{context}}]"];
  const given = { vars: { text: "a", context: "c" } };
  const lacking = { vars: { text: "b" }, assert: [{ type: "equals", value: "b[]" }] };
  const { json, stderr } = await run({ prompts, tests: [given, lacking] });
  assert.equal(json.runs[0].passed, 2);
  assert.match(stderr, /"context" is empty in tests that do not give it/);
  for (const tests of [[lacking], [given, { vars: { text: "b", contxt: "c" } }]]) {
    const { code, stderr } = await run({ prompts, tests });
    assert.equal(code, 2);
    assert.match(stderr, /"context"/);
  }
});

Deno.test("an exec: command is given its config, but no secret", async () => {
  const providers = (config) => [{ id: "exec: echo", config }];
  const tests = [{ vars: { text: "a" }, assert: [{ type: "contains", value: '{"config":{"mode":{"fast":true}}}' }] }];
  assert.equal((await run({ providers: providers({ mode: { fast: true } }), tests })).json.runs[0].passed, 1);
  await assert.rejects(load({ providers: providers({ apiKey: "abc" }) }), /the secret "apiKey"/);
});

Deno.test("an id or an address may come from a variable, or from the default beside it", async () => {
  const url = "{{ env.DRIFTGATE_UNSET or 'http://127.0.0.1:9' }}/chat";
  const providers = ["{{ env.MODEL }}", 'openai:{{ env.DRIFTGATE_UNSET | default("m") }}', {
    id: "https:mine",
    config: { url },
  }];
  const { targets: [local, usual, http] } = await load({ providers }, { ".env": "MODEL=ollama:chat:qwen3:4b\n" });
  assert.deepEqual([local.provider, usual.provider.model], [{ type: "ollama", model: "qwen3:4b" }, "m"]);
  assert.equal(http.url, "http://127.0.0.1:9/chat");
});

Deno.test("a setting that promptfoo would not send to that model is not sent, and gets a warning", async () => {
  const providers = [{
    id: "google:gemini-2.5-flash",
    config: { max_tokens: 5, top_p: 0.5, topK: 3, showThinking: true },
  }];
  const { targets: [{ provider }], warnings } = await load({ providers });
  assert.deepEqual(provider, {
    type: "gemini",
    model: "gemini-2.5-flash",
    extra_body: { generationConfig: { topK: 3 } },
  });
  assert.deepEqual(warnings.map(({ message }) => /"(\w+)"/.exec(message)[1]), ["max_tokens", "top_p"]);
});

Deno.test("Vertex, Bedrock and Perplexity get their own settings", async () => {
  const providers = [
    { id: "vertex:claude-haiku-4-5", config: { projectId: "p", region: "europe-west1", max_tokens: 9 } },
    { id: "bedrock:us.amazon.nova-lite-v1:0", config: { region: "eu-west-1", interfaceConfig: { max_new_tokens: 9 } } },
    { id: "perplexity:sonar", config: { search_recency_filter: "week" } },
  ];
  assert.deepEqual((await load({ providers })).targets.map(({ provider }) => provider), [
    { type: "vertex", model: "claude-haiku-4-5", project: "p", region: "europe-west1", temperature: 0, max_tokens: 9 },
    { type: "bedrock", model: "us.amazon.nova-lite-v1:0", region: "eu-west-1", temperature: 0, max_tokens: 9 },
    {
      type: "perplexity",
      model: "sonar",
      temperature: 0,
      max_tokens: 1024,
      extra_body: { search_recency_filter: "week" },
    },
  ]);
});

Deno.test("an image variable is a data: URL", async () => {
  const { cases } = await load({ tests: [{ vars: { text: "file://a.JPG" } }] }, { "a.JPG": "abc" });
  assert.equal(cases[0].variables.text, "data:image/jpeg;base64,YWJj");
});

Deno.test("a chat model may be named like one of a service's other endpoints", async () => {
  const { targets } = await load({ providers: ["openai:chat:assistant", "litellm:agent", "azure:chat:voice"] });
  assert.deepEqual(targets.map(({ provider }) => provider.model), ["assistant", "agent", "voice"]);
});

Deno.test("a slip in a key that only paces a run is a warning, and one that changes results is refused", async () => {
  const config = (evaluateOptions) => ({ providers: ["echo"], tests: [{ vars: { prompt: "a" } }], evaluateOptions });
  using folder = project({ "promptfooconfig.yaml": config({ delayMs: 2100 }) });
  const { code, stdout, stderr } = await folder.cli("plan");
  assert.equal(code, 0);
  assert.match(stdout + stderr, /"delayMs" has no effect[^]*did you mean "delay"/);
  folder.write({ "promptfooconfig.yaml": config({ repeats: 3 }) });
  assert.match((await folder.cli("plan")).stderr, /unknown key "repeats"/);
});

Deno.test("a variable that starts with a file and goes on says why it is refused", async () => {
  const tests = [{ vars: { prompt: "file://a.txt\n\nAnd more." } }];
  using folder = project({ "promptfooconfig.yaml": { providers: ["echo"], tests }, "a.txt": "a" });
  assert.match((await folder.cli("plan")).stderr, /"prompt" starts with "file:\/\/", so all of its lines/);
});
