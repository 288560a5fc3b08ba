import assert from "node:assert/strict";
import { examOf } from "../../../suite/exam/exam.ts";
import { loadSuite } from "../../../suite/load_suite.ts";
import { project } from "../../support/cli.ts";

const BASE = { prompts: ["{{text}}"], providers: ["echo"], tests: [{ vars: { text: "a" } }] };

async function load(config, files = {}) {
  using folder = project({ "promptfooconfig.yaml": { ...BASE, ...config }, ...files });
  return await loadSuite(folder.path("promptfooconfig.yaml"));
}

const asserting = (assertion) => ({ defaultTest: { assert: [assertion] } });

Deno.test("what would affect a result and cannot run is refused by name", async () => {
  const refused = [
    [{ extensions: ["file://hooks.js:hook"] }, /"extensions" is not supported/],
    [{ defaultTests: {} }, /unknown key "defaultTests"/],
    [{ providers: ["cohere:command"] }, /provider "cohere:command"/],
    [{ providers: ["bedrock:kb:K1"] }, /provider "bedrock:kb:K1"/],
    [{ providers: ["openai:chat"] }, /names no model/],
    [{ providers: [{ id: "openai:m", config: { baseUrl: "http://127.0.0.1:9" } }] }, /unknown key "baseUrl"/],
    [{ providers: [{ id: "openai:m", config: { temprature: 1 } }] }, /unknown key "temprature"/],
    [{ providers: ["{{env.DRIFTGATE_NO_SUCH_MODEL}}"] }, /DRIFTGATE_NO_SUCH_MODEL is not set/],
    [{ providers: ["openai:assistant:a1"] }, /provider "openai:assistant:a1"/],
    [{ providers: [{ id: "openai:gpt-4.1", config: { functionToolCallbacks: {} } }] }, /"functionToolCallbacks"/],
    [{ providers: [{ id: "http://127.0.0.1/", config: { transformRequest: "x" } }] }, /"transformRequest"/],
    [{ providers: [{ id: "echo", prompts: ["absent"] }] }, /"absent"/],
    [{ evaluateOptions: { filterRange: "0:1" } }, /"filterRange"/],
    [{ prompts: ["{% if %}"] }, /not a valid template/],
    [{ tests: [] }, /no test/],
    [{ tests: "file://cases/*.yaml" }, /no file matches/],
    [{ tests: "https://example.invalid/sheet" }, /loading tests from/],
    [{ tests: [{ vars: {}, options: { repeat: 2 } }] }, /"repeat" is not supported/],
    [{ tests: [{ vars: {}, expected: "a" }] }, /unknown key "expected" in a test/],
    [{ tests: [{ vars: {}, asert: [{}] }] }, /unknown key "asert"/],
    [{ tests: [{ vars: {}, options: { assert: [{}] } }] }, /unknown key "assert" in a test.s "options"/],
    [{ tests: [{ question: "a", answer: "b" }] }, /neither "vars" nor "assert"/],
    [
      { providers: [{ id: "openai:gpt-4.1", apiBaseUrl: "http://127.0.0.1:9" }] },
      /unknown key "apiBaseUrl" in a provider/,
    ],
    [{ prompts: [{ id: "agent", content: "{{text}}" }] }, /unknown key "content" in a prompt/],
    [{ prompts: ["{{env.SERVICE_TOKEN}}"] }, /the secret SERVICE_TOKEN outside a provider/],
    [{ basePath: "/" }, /an absolute "basePath"/],
    [{ tests: undefined, redteam: { plugins: ["pii"] } }, /"redteam" is not supported/],
    [{ tests: [{ options: { storeOutputAs: "x" } }] }, /"storeOutputAs"/],
    [{ tests: [{ vars: { assert: [{ type: "is-json" }] } }] }, /inside "vars"/],
    [{ tests: [{ vars: { text: "file://make.py" } }] }, /make\.py/],
    [{ tests: [{ $ref: "#/absent" }] }, /leads nowhere/],
    [{ tests: [{ $ref: "#/tests/0" }] }, /back to itself/],
    [{ tests: [{ vars: { text: { a: { $ref: "#/tests" } } } }] }, /without end/],
    [asserting({ type: "not-moderation" }), /"not-moderation" is not supported/],
    [asserting({ type: "contains", value: "{{absent}}" }), /"absent" is missing/],
    [asserting({ type: "llm-rubric", value: "{{absent}}" }), /"absent" is missing/],
    [asserting({ type: "equals", vaule: "a" }), /"vaule"/],
    [{ slices: ["absent"] }, /"absent"/],
    [{ tests: "t.csv" }, /t\.csv:1:.*"__expectd"/, { "t.csv": "text,__expectd\na,b\n" }],
    [{ tests: "t.csv" }, /t\.csv:3:.*"is-sql"/, { "t.csv": "text,__expected\na,b\nc,is-sql\n" }],
    [{ tests: "t.csv" }, /t\.csv:1:.*"Expected 1"/, { "t.csv": "text,Expected 1\na,contains:b\n" }],
    [{ tests: "t.csv" }, /t\.csv:2:.*"0,5"/, { "t.csv": 'text,__threshold\na,"0,5"\n' }],
    [{ tests: "t.jsonl" }, /t\.jsonl:2:/, { "t.jsonl": "{}\n{\n" }],
  ];
  for (const [config, reason, files] of refused) {
    await assert.rejects(load(config, files), { name: "InputError", message: reason });
  }
});

Deno.test("a matrix past the limit is refused before it is built", async () => {
  const vars = Object.fromEntries(Array.from("abcdefghijkl", (name) => [name, [..."0123456789"]]));
  await assert.rejects(load({ tests: [{ vars }] }), /1,000,000,000,000 cases, over the limit/);
});

Deno.test("a label names only what differs between targets", async () => {
  const labels = async (config) => (await load(config, { "v2.md": "{{text}}" })).targets.map(({ label }) => label);
  const prompts = [{ raw: "{{text}}", label: "My old one" }, "file://v2.md", "Say {{text}}"];
  const providers = ["openai:chat:gpt-5", "openrouter:openai/gpt-5", { id: "echo", label: "fake" }];
  assert.deepEqual(await labels({ prompts }), ["My-old-one", "v2", "prompt3"]);
  assert.deepEqual(await labels({ providers }), ["gpt-5", "gpt-5-2", "fake"]);
  assert.deepEqual((await labels({ prompts, providers })).slice(1, 5), [
    "v2@gpt-5",
    "prompt3@gpt-5",
    "My-old-one@gpt-5-2",
    "v2@gpt-5-2",
  ]);
});

Deno.test("ids survive reordering, and edits to defaults, expected answers and variable files", async () => {
  const ids = async (tests, tone, note) => {
    const { cases } = await load({ tests, defaultTest: { vars: { tone } } }, { "note.txt": note });
    return cases.map(({ id }) => id);
  };
  const tests = (
    value,
  ) => [{ vars: { text: "file://note.txt" } }, { vars: { text: "b" }, assert: [{ type: "equals", value }] }];
  assert.deepEqual(await ids(tests("x"), "warm", "old"), (await ids(tests("y").reverse(), "cold", "new")).reverse());
});

Deno.test("a variable names another only once, and other template syntax is data", async () => {
  const vars = { text: "{{b}} {{ 7*7 }} {# {{absent}}", b: "$& {{c}}", c: "deep" };
  assert.equal((await load({ tests: [{ vars }] })).cases[0].variables.text, "$& {{c}} {{ 7*7 }} {# {{absent}}");
});

Deno.test("all targets share one grader, and changing the usual one keeps assertion ids", async () => {
  const providers = ["openai:gpt-4.1", "anthropic:claude-x"];
  const graded = (provider) =>
    load({ providers, defaultTest: { options: { provider }, assert: [{ type: "llm-rubric", value: "Kind" }] } });
  const [unnamed, named] = [await graded(undefined), await graded("anthropic:messages:judge")];
  const gradersOf = (suite) => suite.targets.map((target) => examOf(suite, target).grader.model);
  assert.deepEqual(gradersOf(unnamed), ["gpt-4.1", "gpt-4.1"]);
  assert.deepEqual(gradersOf(named), ["judge", "judge"]);
  assert.equal(unnamed.cases[0].assertions[0].id, named.cases[0].assertions[0].id);
});

Deno.test("model, HTTP and exec providers run, and no secret is stored", async () => {
  const seen = {};
  const calls = [{ id: "1", type: "function", function: { name: "find", arguments: '{"q":"x"}' } }];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, search } = new URL(request.url);
    seen[pathname] = { search, key: request.headers.get("authorization"), body: await request.json() };
    if (pathname === "/ask") return Response.json({ answer: `find ${seen[pathname].key}` }, { status: 404 });
    return Response.json({ choices: [{ message: { tool_calls: calls }, finish_reason: "tool_calls" }] });
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  const tools = [{ type: "function", function: { name: "find", strict: true, parameters: { type: "object" } } }];
  using folder = project({
    "reply.js": "console.log(`find ${Deno.args[0]}`)",
    "promptfooconfig.yaml": {
      prompts: ["Say {{text}}"],
      providers: [
        {
          id: "openai:chat:m",
          config: { apiBaseUrl: `${url}/v1`, apiKey: "sk-written-in-the-file", top_p: 0.5, tools },
        },
        {
          id: `${url}/ask?token=url-written-in-the-file`,
          config: {
            headers: { Authorization: "Bearer {{ env.SERVICE_TOKEN }}" },
            queryParams: { q: "a&{{text}}" },
            body: { said: "{{prompt}}", api_key: "also-written-in-the-file" },
            transformResponse: "json.answer",
            validateStatus: "status < 500",
          },
        },
        "exec: deno run reply.js",
      ],
      tests: [{ vars: { text: '"b"\n\\' }, assert: [{ type: "contains", value: "find" }] }],
    },
  });
  folder.env.SERVICE_TOKEN = "token-from-the-environment";
  const { json, stdout, stderr } = await folder.cli("run", "--all", "--json");
  assert.deepEqual(
    json.runs?.map(({ target, passed }) => [target, passed]),
    [["m", 1], ["http", 1], ["exec", 1]],
    stderr,
  );
  assert.deepEqual(seen["/ask"], {
    search: "?token=url-written-in-the-file&q=a%26%22b%22%0A%5C",
    key: "Bearer token-from-the-environment",
    body: { said: 'Say "b"\n\\', api_key: "also-written-in-the-file" },
  });
  const { key, body } = seen["/v1/chat/completions"];
  assert.deepEqual([key, body.top_p, body.temperature, body.tools], ["Bearer sk-written-in-the-file", 0.5, 0, tools]);
  const stored = json.runs.map(({ id }) => folder.read(`.driftgate/runs/${id}.jsonl`));
  assert.doesNotMatch([stdout, stderr, ...stored].join(), /written-in-the-file|from-the-environment/);
});

Deno.test("a table's special columns ignore case, and a threshold belongs to the column that it names", async () => {
  const table =
    "text;__EXPECTED1;__expected2;__config:__expected2:threshold;__Metadata:tags[]\r\na;;levenshtein:b;2;x, y\\,z\r\n";
  const { cases: [{ assertions, metadata }] } = await load({ tests: "t.csv" }, { "t.csv": table });
  assert.deepEqual(assertions.map(({ spec }) => spec), [{ type: "levenshtein", value: "b", threshold: 2 }]);
  assert.deepEqual(metadata, { tags: ["x", "y,z"] });
});
