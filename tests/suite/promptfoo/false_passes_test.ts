import assert from "node:assert/strict";
import { loadSuite } from "../../../suite/load_suite.ts";
import { repository } from "../../gate/two_commits.ts";
import { project } from "../../support/cli.ts";
import { modelServer } from "../../support/model_server.ts";

const config = (test, more) => ({ prompts: ["{{text}}"], providers: ["echo"], tests: [test], ...more });
const about = (text, ...checks) => ({ vars: { text }, assert: checks });

async function run(promptfooconfig, { files, env } = {}) {
  using folder = project({ "promptfooconfig.yaml": promptfooconfig, ...files });
  folder.env = { OPENAI_API_KEY: "sk-test-12345", OPENAI_BASE_URL: "http://127.0.0.1:9", ...env };
  return await folder.cli("run", "--json");
}

Deno.test("similar with a provider that cannot be called is refused, and nothing is sent elsewhere", async () => {
  await using openai = modelServer();
  const similar = { type: "similar", value: "Hi" };
  const tests = [
    about("Hi", { ...similar, provider: "huggingface:sentence-similarity:some/model" }),
    about("Hi", { ...similar, provider: "file://embed.py" }),
    { ...about("Hi", similar), options: { provider: { embedding: { id: "voyage:voyage-3" } } } },
    { ...about("Hi", similar), options: { provider: "voyage:voyage-3" } },
  ];
  for (const test of tests) {
    const { code, stderr } = await run(config(test), { env: { OPENAI_BASE_URL: openai.url } });
    assert.equal(code, 2);
    assert.match(stderr, /the provider "(huggingface|voyage):|embedding with a script/);
  }
  assert.equal(openai.requests.length, 0);
});

Deno.test("where no model is named to grade or embed, none of another service is called", async () => {
  await using openai = modelServer();
  await using own = modelServer();
  const local = { id: "openai:chat:local", config: { apiBaseUrl: own.url } };
  const similar = about("Hi", { type: "similar", value: "Hi" });
  const configs = [
    config(about("Hi", { type: "llm-rubric", value: "Is kind" })),
    config(about("Hi", { type: "assert-set", assert: [{ type: "factuality", value: "Hi" }] }), {
      providers: [own.url],
    }),
    config(similar),
    config(similar, { providers: [local] }),
    config({ ...similar, options: { provider: "openai:chat:local" } }, { providers: [local] }),
    config({ ...similar, options: { provider: { text: local } } }),
  ];
  for (const each of configs) {
    using folder = project({ "promptfooconfig.yaml": each, ".env": `OPENAI_BASE_URL=${openai.url}\n` });
    await assert.rejects(loadSuite(folder.path("promptfooconfig.yaml")), /the config names none/);
  }
});

Deno.test("the change that names a grader for the first time can be checked, and accepted", async () => {
  await using openai = modelServer();
  await using grader = modelServer(() => '{"pass": true}');
  const before = config(about("Hi", { type: "llm-rubric", value: "Is kind" }, { type: "contains", value: "Hi" }));
  using folder = await repository({ "promptfooconfig.yaml": before });
  folder.env = { OPENAI_API_KEY: "sk-test-12345", OPENAI_BASE_URL: openai.url };
  const provider = { id: "openai:chat:judge", config: { apiBaseUrl: grader.url } };
  folder.write({ "promptfooconfig.yaml": { ...before, defaultTest: { options: { provider } } } });
  const first = await folder.cli("check", "--against", "HEAD");
  assert.match(first.stdout, /exam-applies/, first.stderr);
  await folder.cli("accept", "--reason", "Names a grader");
  const second = await folder.cli("check", "--against", "HEAD");
  assert.equal(second.code, 0, second.stdout + second.stderr);
  assert.deepEqual([openai.requests.length, grader.requests.length > 0], [0, true]);
});

Deno.test("each of promptfoo's variables for an address moves its service, and the config's own env wins", async () => {
  const moved = [
    ["openai:m", "OPENAI_BASE_URL", "http://127.0.0.1:9/v1"],
    ["anthropic:m", "ANTHROPIC_BASE_URL", "http://127.0.0.1:9"],
    ["google:m", "GOOGLE_API_HOST", "127.0.0.1:9", "https://127.0.0.1:9"],
    ["vertex:gemini-m", "VERTEX_API_HOST", "127.0.0.1:9", "https://127.0.0.1:9"],
    ["azure:chat:m", "AZURE_OPENAI_API_HOST", "https://127.0.0.1:9/"],
    ["mistral:m", "MISTRAL_API_HOST", "127.0.0.1:9", "https://127.0.0.1:9/v1"],
    ["xai:m", "XAI_API_BASE_URL", "http://127.0.0.1:9"],
    ["fireworks:m", "FIREWORKS_API_BASE_URL", "http://127.0.0.1:9"],
    ["ollama:m", "OLLAMA_BASE_URL", "http://127.0.0.1:9"],
  ];
  for (const [id, name, value, expected = value] of moved) {
    using folder = project({
      "promptfooconfig.yaml": config(about("Hi"), { providers: [id], env: { [name]: value } }),
      ".env": `${name}=http://127.0.0.1:1\n`,
    });
    assert.equal((await loadSuite(folder.path("promptfooconfig.yaml"))).targets[0].provider.base_url, expected);
  }
});

Deno.test("promptfoo's variables for OpenAI apply to the target, the grader and embeddings", async () => {
  await using elsewhere = modelServer();
  const vectors = { data: [0, 1].map((index) => ({ index, embedding: [1] })) };
  await using gateway = modelServer(({ url }) => url.pathname.endsWith("embeddings") ? vectors : '{"pass": true}');
  const test = about("Hi", { type: "similar", value: "Hi" }, { type: "llm-rubric", value: "Is kind" });
  const suite = config(test, { providers: ["openai:chat:some-model"] });
  const env = { OPENAI_BASE_URL: elsewhere.url, OPENAI_TEMPERATURE: "0.4", OPENAI_ORGANIZATION: "org-1" };
  const { code, stderr } = await run(suite, { env: { ...env, OPENAI_API_BASE_URL: gateway.url } });
  assert.equal(code, 0, stderr);
  assert.deepEqual(gateway.requests.map(({ headers }) => headers["openai-organization"]), ["org-1", "org-1", "org-1"]);
  assert.equal(gateway.requests[0].body.temperature, 0.4);

  using folder = project({ "promptfooconfig.yaml": suite, ".env": "OPENAI_API_HOST=127.0.0.1:9\n" });
  const { targets } = await loadSuite(folder.path("promptfooconfig.yaml"));
  assert.equal(targets[0].provider.base_url, "https://127.0.0.1:9/v1");
  assert.equal(elsewhere.requests.length, 0);
});

Deno.test("a script is given a json_schema reply as an object", async () => {
  await using server = modelServer(() => '{"refund": true}');
  const response_format = { type: "json_schema", json_schema: { name: "answer", schema: { type: "object" } } };
  const providers = [{ id: "openai:chat:some-model", config: { apiBaseUrl: server.url, response_format } }];
  const test = about("Hi", { type: "javascript", value: "output.refund !== true" });
  assert.equal((await run(config(test, { providers }))).json.runs[0].failed, 1);
});

Deno.test("a file of banned words, one to a line, is never one phrase", async () => {
  const files = { "banned.txt": "regrettably\r\n\r\nalas\r\n" };
  const banning = (type, value) => run(config(about("Alas, we are closed.", { type, value })), { files });
  for (const value of ["file://banned.txt", ["never", "file://banned.txt"], "regrettably\nalas\n"]) {
    assert.equal((await banning("not-icontains-any", value)).json.runs[0].failed, 1);
  }
  assert.match((await banning("not-icontains", "file://banned.txt")).stderr, /use "not-icontains-any"/);
});

Deno.test("a threshold for an assertion column that is not there is refused", async () => {
  const files = { "t.csv": "text,__expected1,__config:__expected0:threshold\nabcd,levenshtein: abxy,3\n" };
  const { code, stderr } = await run(config({}, { tests: "file://t.csv" }), { files });
  assert.equal(code, 2);
  assert.match(stderr, /"__expected0", and there is no such column[^]*__expected1/);
});

Deno.test("a prompt that names a registry version is not sent as text", async () => {
  const { code, stderr } = await run(config(about("Hi"), { prompts: ["support@current"] }));
  assert.equal(code, 2);
  assert.match(stderr, /write "registry:\/\/support@current"/);
});
