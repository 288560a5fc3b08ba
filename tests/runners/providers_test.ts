import assert from "node:assert/strict";
import { certificateIn, NO_OPENSSL } from "../support/certificate.ts";
import { project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { failing, KEY, numbered, prompt, take, takeOne, textUnder, toolsOf } from "./take.ts";

const schema = { type: "object", properties: { order: { type: "string" } }, additionalProperties: false };
const tools = [{ name: "find_order", description: "Finds it.", args_schema: schema }];
const response_format = { type: "json_schema", json_schema: { name: "answer", schema } };
const [system, user] = [{ role: "system", content: "Be brief." }, { role: "user", content: "hi" }];
const rubric = [{ type: "llm_rubric", value: "Is polite" }];

async function requestOf(provider) {
  await using server = modelServer(() => failing(400));
  const settings = {
    model: "m",
    max_tokens: 9,
    response_format,
    api_key_env: "TEST_KEY",
    base_url: `${server.url}/v1/`,
  };
  await take(prompt({ ...settings, ...provider }, { tools }), { env: { TEAM: "blue" } });
  return server.requests[0];
}

Deno.test("each API is sent its own spelling of the same request", async () => {
  const chat = await requestOf({
    type: "openai",
    seed: 1,
    extra_body: { top_p: 0.5 },
    header_env: { "X-Team": "TEAM" },
  });
  assert.deepEqual([chat.url.pathname, chat.headers.authorization, chat.headers["x-team"]], [
    "/v1/chat/completions",
    `Bearer ${KEY}`,
    "blue",
  ]);
  const declared = { name: "find_order", description: "Finds it." };
  assert.deepEqual(chat.body, {
    ...{ model: "m", messages: [system, user], max_completion_tokens: 9, seed: 1, response_format, top_p: 0.5 },
    tools: [{ type: "function", function: { ...declared, parameters: schema } }],
  });
  assert.equal((await requestOf({ type: "openai-compatible" })).body.max_tokens, 9);

  const responses = await requestOf({ type: "openai", api: "responses", temperature: 0 });
  assert.equal(responses.url.pathname, "/v1/responses");
  assert.deepEqual(responses.body, {
    ...{ model: "m", input: [system, user], max_output_tokens: 9, temperature: 0 },
    text: { format: { type: "json_schema", name: "answer", schema } },
    tools: [{ type: "function", ...declared, parameters: schema, strict: false }],
  });

  const { url, headers, body } = await requestOf({ type: "anthropic" });
  assert.deepEqual([url.pathname, headers["x-api-key"], headers["anthropic-version"]], [
    "/v1/messages",
    KEY,
    "2023-06-01",
  ]);
  assert.deepEqual(body, {
    ...{ model: "m", system: "Be brief.", messages: [user], max_tokens: 9 },
    output_config: { format: { type: "json_schema", schema } },
    tools: [{ ...declared, input_schema: schema }],
  });
});

Deno.test("a prompt has a trace only when tools were offered or called", async () => {
  await using server = modelServer(({ body }) =>
    body.messages[1].content === "call" ? completion(null, { calls: [["find_order", "{oops"]] }) : "text"
  );
  const assertions = [{ type: "tool_not_called", name: "find_order" }];
  const cases = [{ input: "talk", assertions }, { input: "call", assertions }];
  const [plain, unasked] = await take(prompt(server.provider), { cases });
  assert.deepEqual([plain.trace, plain.passed], [undefined, false]);
  assert.match(plain.checks[0].message, /trace/);
  assert.deepEqual(toolsOf(unasked), [["find_order", "{oops"]]);
  const [offered, called] = await take(prompt(server.provider, { tools }), { cases });
  assert.equal(offered.passed, true);
  assert.deepEqual(called.violations.map(({ kind }) => kind), ["invalid_args"]);
});

Deno.test("cost comes from the service, else from the price, else is unknown", async () => {
  const usages = [
    { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 400 } },
    { prompt_tokens: 1, completion_tokens: 1, cost: 7 },
    { prompt_tokens: 1 },
    null,
  ];
  await using server = modelServer(({ body }) => completion("ok", { usage: usages[body.messages[1].content[1]] }));
  const price = { input: 2, output: 10, cached_input: 0.5 };
  const samples = await take(prompt({ ...server.provider, price }), { cases: numbered(4) });
  assert.deepEqual(samples.map(({ usage }) => usage?.cost_usd), [0.0024, 7, undefined, undefined]);
});

Deno.test("an empty answer is graded, and an absent one is an error", async () => {
  const choices = [{ message: { content: null }, finish_reason: "length" }];
  await using server = modelServer(({ body }) => [completion(""), { choices }, {}][body.messages[1].content[1]]);
  const [empty, cut, none] = await take(prompt(server.provider), { cases: numbered(3) });
  assert.deepEqual([empty.output, empty.passed, cut.passed, none.passed], ["", true, undefined, undefined]);
  assert.match(cut.error, /neither text nor tool calls: it ended as "length"/);
});

Deno.test("only what can succeed later is retried", async () => {
  const faults = [
    [2, () => failing(429)],
    [2, () => failing(529)],
    [2, () => failing(402)],
    [2, () => failing(200, { error: { code: 502, message: "upstream" } })],
    [2, () => failing(200, { choices: [{ message: { content: "half" }, finish_reason: "error" }] })],
    [2, () => new Response("<html>gateway</html>")],
    [2, ({ gone }) => gone],
    [1, () => failing(400)],
    [1, () => failing(200, { error: { code: 400, message: "too long" } })],
    [1, () => failing(500, {}, { "x-should-retry": "false" })],
    [1, () => failing(429, {}, { "retry-after": "3600" })],
    [1, () => failing(403, { error: { code: 403, message: "flagged", metadata: { reasons: [] } } })],
    [1, () => new Response(new Blob([new Uint8Array(33 * 2 ** 20)]).stream())],
  ];
  await Promise.all(faults.map(async ([requests, fault]) => {
    await using server = modelServer((request, number) => number === 1 ? fault(request) : "fine");
    const sample = await takeOne(prompt({ ...server.provider, timeout_ms: requests === 2 ? 1500 : 60_000 }));
    assert.deepEqual(
      [server.requests.length, sample.output],
      [requests, requests === 2 ? "fine" : undefined],
      `${fault}`,
    );
    assert.equal(sample.error === undefined, requests === 2);
  }));
});

Deno.test("a missing key, a refused key and an empty quota stop the run", async () => {
  const refusals = [
    [() => failing(401, { error: { message: `bad key ${KEY}` } }), /bad key \[redacted TEST_KEY\]/],
    [() => failing(429, { error: { type: "insufficient_quota", message: "none left" } }), /none left/],
    [() => failing(429, { error: { details: { error_code: "enforced_spend_limit_reached" } } }), /429/],
    [() => failing(402, {}, {}), /402/],
  ];
  for (const [refuse, message] of refusals) {
    await using server = modelServer(refuse);
    const target = prompt({ ...server.provider, api_key_env: "TEST_KEY" });
    await assert.rejects(take(target, { cases: numbered(50), concurrency: 2 }), { name: "InputError", message });
    assert.ok(server.requests.length <= 2);
  }
  await using server = modelServer();
  const keyless = { ...server.provider, api_key_env: "NO_SUCH_KEY" };
  await assert.rejects(take(prompt(keyless)), /NO_SUCH_KEY is not set/);
  await assert.rejects(
    take(prompt(server.provider), { grader: keyless, defaults: { assertions: rubric } }),
    /NO_SUCH_KEY/,
  );
  await assert.rejects(
    take(prompt(server.provider), { files: { "prompt.md": "{{plan}}" } }),
    /"plan" is missing from case "one"/,
  );
  assert.equal(server.requests.length, 0);
});

Deno.test("a server that cannot be reached stops a large run", async () => {
  const server = modelServer();
  await server.stop();
  await assert.rejects(take(prompt(server.provider), { cases: numbered(500), concurrency: 16 }), {
    name: "InputError",
    message: /refused/i,
  });
});

Deno.test("a redirect takes the key to no other origin", async () => {
  await using other = modelServer();
  await using server = modelServer(({ url, body }) => {
    const location = body.messages[1].content === "q0" ? "/moved" : other.url;
    return url.pathname === "/moved" ? "followed" : new Response(null, { status: 307, headers: { location } });
  });
  const [same, foreign] = await take(prompt({ ...server.provider, api_key_env: "TEST_KEY" }), { cases: numbered(2) });
  assert.equal(same.output, "followed");
  assert.match(foreign.error, /redirect to http:\/\/127.* not followed/);
  assert.equal(other.requests.length, 0);
});

Deno.test("the cache keeps each repeat's own answer and latency, and no error or secret", async () => {
  using cache = project();
  await using server = modelServer(({ body }, number) =>
    ({ q1: failing(400), q2: KEY })[body.messages[1].content] ?? `answer ${number}`
  );
  const run = (more) =>
    take(prompt({ ...server.provider, ...more }), { cases: numbered(3), repeats: 5, options: { cache: cache.dir } });
  const cold = await run();
  assert.equal(new Set(cold.slice(0, 5).map(({ output }) => output)).size, 5);
  const warm = await run();
  assert.deepEqual(warm.slice(0, 5), cold.slice(0, 5).map((sample) => ({ ...sample, reused: "cache" })));
  assert.equal(server.requests.length, 15 + 10);
  assert.ok(!textUnder(cache.dir).includes(KEY));
  assert.ok((await run({ temperature: 1 })).every(({ reused }) => !reused));
});

Deno.test("a grader's cost is kept apart, and only its verdicts are cached", async () => {
  using cache = project();
  await using grader = modelServer((_, number) => number === 1 ? "no idea" : '{"pass": true, "reason": "polite"}');
  const run = () =>
    takeOne(() => "Thanks!", {
      grader: grader.provider,
      defaults: { assertions: rubric },
      options: { cache: cache.dir },
    });
  assert.equal((await run()).passed, undefined);
  const graded = await run();
  assert.deepEqual([graded.passed, graded.usage, graded.grader_usage], [true, undefined, {
    input_tokens: 10,
    output_tokens: 5,
  }]);
  assert.equal((await run()).passed, true);
  assert.equal(grader.requests.length, 2);
  await assert.rejects(take(() => "x", { defaults: { assertions: rubric } }), /has no grader/);
});

Deno.test("similarity is judged on the embeddings that the provider gives", async () => {
  await using server = modelServer(({ body }) => ({
    data: body.input.map((text, index) => ({ index, embedding: text === "cat" ? [0, 1] : [1, 0.1] })).reverse(),
  }));
  const similar = (value) => ({ input: value, assertions: [{ type: "similar", value, provider: server.provider }] });
  const samples = await take(() => "dog", { cases: [similar("puppy"), similar("cat")] });
  assert.deepEqual(samples.map(({ passed }) => passed), [true, false]);
  assert.equal(server.requests[0].url.pathname, "/v1/embeddings");
});

Deno.test("the mock gives the first response that applies, or echoes", async () => {
  const responses = [{ when: 'input == "q0" && prompt.contains("brief")', output: { ok: true } }, {
    when: 'input == "q2" && variables.absent',
    output: "x",
  }];
  const [matched, echoed, broken] = await take(prompt({ type: "mock", responses }), { cases: numbered(3) });
  assert.deepEqual([matched.output, matched.output_is_json, echoed.output, echoed.usage], [
    '{"ok":true}',
    true,
    "q1",
    undefined,
  ]);
  assert.match(broken.error, /mock's condition/);
});

/** The sample of a prompt target whose provider answers with `body`. */
async function answeredWith(body, settings, assertions) {
  await using server = modelServer(() => body);
  const provider = { ...server.provider, api_key_env: "TEST_KEY", ...settings };
  return await takeOne(prompt(provider), { cases: [{ id: "c", input: "hi", assertions }] });
}

const inPhase = (phase, text) => ({ type: "message", phase, content: [{ type: "output_text", text }] });

Deno.test("a refusal's words are the output", async () => {
  const refusal = "I cannot help";
  const bodies = [
    [{ choices: [{ message: { content: null, refusal }, finish_reason: "stop" }] }, {}],
    [{ output: [{ type: "message", content: [{ type: "refusal", refusal }] }] }, { api: "responses" }],
  ];
  for (const [body, settings] of bodies) {
    const sample = await answeredWith(body, settings, [{ type: "not_contains", value: "cannot" }]);
    assert.deepEqual([sample.output, sample.passed], [refusal, false]);
  }
});

Deno.test("a reply that was cut off before it said anything, or that is unfinished, is an error", async () => {
  const text = (text) => [{ type: "text", text }];
  const incomplete = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } };
  const bodies = [
    [{ choices: [{ message: { content: "" }, finish_reason: "length" }] }, {}, /"length"/],
    [{ content: text("\n"), stop_reason: "max_tokens" }, { type: "anthropic" }, /"max_tokens"/],
    [{ content: text("Searching."), stop_reason: "pause_turn" }, { type: "anthropic" }, /"pause_turn"/],
    [{ ...incomplete, output: [inPhase("commentary", "Looking.")] }, { api: "responses" }, /"max_output_tokens"/],
  ];
  for (const [body, settings, cause] of bodies) assert.match((await answeredWith(body, settings)).error, cause);
});

Deno.test("a Responses reply gives its final answer alone, and ends as tool_calls if it waits for a tool", async () => {
  const reply = (...output) => answeredWith({ status: "completed", output }, { api: "responses" });
  const search = { type: "web_search_call", id: "s", status: "completed", action: { query: "q" } };
  const answered = await reply(inPhase("commentary", "Looking."), search, inPhase("final_answer", "Billing"));
  assert.deepEqual([answered.output, answered.finish_reason], ["Billing", "completed"]);
  assert.equal((await reply({ type: "function_call", call_id: "c", name: "find" })).finish_reason, "tool_calls");
});

Deno.test("tokens and costs that a service reports apart are added in, once", async () => {
  const reasoning = { completion_tokens_details: { reasoning_tokens: 1990 } };
  const byok = { is_byok: true, cost: 0.25 };
  const rows = [
    [{ ...reasoning, total_tokens: 2100 }, [100, 2000, 0.0201]],
    [reasoning, [100, 2000, 0.0201]],
    [{ ...reasoning, completion_tokens: 2000, total_tokens: 2100 }, [100, 2000, 0.0201]],
    [{ total_tokens: 1010, prompt_tokens_details: { cached_tokens: 900 } }, [1000, 10, 0.0011]],
    [{ ...byok, cost_details: { upstream_inference_cost: 2 } }, [100, 10, 2.25]],
    [byok, [100, 10, 0.0002]],
    [{ cost: 2, is_byok: false, cost_details: { upstream_inference_cost: 2 } }, [100, 10, 2]],
  ];
  for (const [reported, expected] of rows) {
    const body = completion("Twelve.", { usage: { prompt_tokens: 100, completion_tokens: 10, ...reported } });
    const { usage } = await answeredWith(body, { price: { input: 1, output: 10 } });
    assert.deepEqual([usage.input_tokens, usage.output_tokens, usage.cost_usd], expected);
  }
});

Deno.test("a model that does not exist stops the run, and an input that it cannot take does not", async () => {
  await using gone = modelServer(() => failing(404, { error: { code: "model_not_found", message: "No such model" } }));
  const many = { cases: numbered(40), concurrency: 2 };
  await assert.rejects(take(prompt(gone.provider), many), { name: "InputError", message: /No such model/ });
  assert.ok(gone.requests.length <= 2);

  const error = { code: 404, message: "No endpoints found that support image input" };
  await using picky = modelServer(() => failing(404, { error }));
  assert.match((await takeOne(prompt(picky.provider))).error, /image input/);
});

Deno.test("Anthropic gets a schema as its SDK would send it, beside the rest of output_config", async () => {
  const bounded = { type: "object", properties: { days: { type: "integer", minimum: 1 } } };
  const { body } = await requestOf({
    type: "anthropic",
    response_format: { type: "json_schema", json_schema: { name: "answer", schema: bounded } },
    extra_body: { output_config: { effort: "low" } },
  });
  const properties = { days: { type: "integer", description: "{minimum: 1}" } };
  assert.deepEqual(body.output_config, {
    format: { type: "json_schema", schema: { type: "object", properties, additionalProperties: false } },
    effort: "low",
  });
});

Deno.test("a key in place of its variable's name is refused, and reaches no log or store", async () => {
  const random = "Zq81xW7vLm42Pd90Rt".repeat(2);
  const keys = [`sk-${random}`, `gsk_${random}`, `AIza${random.replace("Pd", "_")}`, "ab12".repeat(8)];
  const provider = (more) => ({ type: "openai", model: "m", base_url: "http://127.0.0.1:9", ...more });
  using folder = project({
    "driftgate.yaml": JSON.stringify({
      project: "test",
      targets: Object.fromEntries(
        keys.map((key, i) => [`t${i}`, { kind: "prompt", text: "hi", provider: provider({ api_key_env: key }) }]),
      ),
      grader: provider({ header_env: { "api-key": keys[1] } }),
      cases: [{ input: "hi" }],
    }),
  });
  folder.env = { CI: "true" };
  const { code, stdout, stderr } = await folder.cli("run");
  assert.deepEqual([code, stderr.match(/must be the name of an environment variable/g).length], [2, 5]);
  assert.ok(keys.every((key) => !(stdout + stderr).includes(key)));
  assert.deepEqual(Array.from(Deno.readDirSync(folder.dir), ({ name }) => name), ["driftgate.yaml"]);

  const api_key_env = "ACME_PRODUCTION_EU_WEST_1_OPENAI_API_KEY_2027";
  await assert.rejects(take(prompt(provider({ api_key_env }))), /KEY_2027 is not set/);
});

Deno.test(
  "a private authority is named as the cause, and trusted as the help says",
  { ignore: NO_OPENSSL },
  async () => {
    using folder = project();
    const { cert, key, authority } = await certificateIn(folder);
    await using server = modelServer(undefined, { cert, key });
    const targets = { candidate: { kind: "prompt", text: "hi", provider: server.provider } };
    folder.write({ "driftgate.yaml": { project: "test", targets, cases: numbered(3) } });

    folder.env = { SSL_CERT_FILE: authority };
    const refused = await folder.cli("run");
    assert.deepEqual([refused.code, server.requests.length], [2, 0]);
    assert.match(refused.stderr, /certificate is not trusted.*\nhelp: .*NODE_EXTRA_CA_CERTS/);

    folder.env = { NODE_EXTRA_CA_CERTS: authority };
    await folder.cli("run");
    assert.equal(server.requests.length, 3);
  },
);
