// Every provider here has a key, so that no test signs in. Those that do are in tests/frameworks/sign_in_test.ts.
import assert from "node:assert/strict";
import { newShared } from "../../runners/environment.ts";
import { endpointOf } from "../../runners/providers/endpoint.ts";
import { openModel } from "../../runners/providers/open_model.ts";
import { project } from "../support/cli.ts";
import { bedrockReply, geminiReply } from "../support/cloud_replies.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { failing, KEY, numbered, prompt, take, takeOne, textUnder, toolsOf } from "./take.ts";

const GEMINI = { type: "gemini", model: "gemini-3.8-flash" };
const BEDROCK = { type: "bedrock", model: "us.amazon.nova-pro-v1:0" };
const AZURE = { type: "azure", model: "support" };
const tools = [{ name: "find", args_schema: { type: "object", properties: { order: { type: "integer" } } } }];
const schema = { type: "object", properties: { ok: { type: "boolean" } }, required: ["ok"] };
const response_format = { type: "json_schema", json_schema: { name: "answer", schema } };

const at = (server, provider) => ({ ...provider, base_url: server.url, api_key_env: "TEST_KEY" });
const environment = (variables) => ({ ...newShared(), dir: ".", variables });

/** The sample that this response gives, and the request that asked for it. */
async function exchange(provider, response, target) {
  await using server = modelServer(() => response);
  return { ...await takeOne(prompt(at(server, provider), target)), request: server.requests[0] };
}

Deno.test("each service has its own address and key, and is given no other's", () => {
  const keys = "OPENAI ANTHROPIC GEMINI AZURE_OPENAI OPENROUTER MISTRAL XAI PERPLEXITY FIREWORKS CEREBRAS LITELLM";
  const variables = {
    ...Object.fromEntries(keys.split(" ").map((name) => [`${name}_API_KEY`, `key-of-${name}`])),
    AWS_BEARER_TOKEN_BEDROCK: "key-of-AWS",
    OPENAI_BASE_URL: "http://127.0.0.1:9/gateway",
    AZURE_OPENAI_ENDPOINT: "https://acme.openai.azure.com/",
    AWS_REGION: "eu-west-1",
    GOOGLE_CLOUD_PROJECT: "acme",
  };
  const bearer = (name) => ({ authorization: `Bearer key-of-${name}` });
  const vertex = (host, region) => `https://${host}.googleapis.com/v1beta1/projects/acme/locations/${region}/x`;
  const expected = [
    [{ type: "openai" }, "http://127.0.0.1:9/gateway/x", bearer("OPENAI")],
    [{ type: "mistral" }, "https://api.mistral.ai/v1/x", bearer("MISTRAL")],
    [{ type: "xai" }, "https://api.x.ai/v1/x", bearer("XAI")],
    [{ type: "perplexity" }, "https://api.perplexity.ai/x", bearer("PERPLEXITY")],
    [{ type: "fireworks" }, "https://api.fireworks.ai/inference/v1/x", bearer("FIREWORKS")],
    [{ type: "cerebras" }, "https://api.cerebras.ai/v1/x", bearer("CEREBRAS")],
    [{ type: "litellm" }, "http://localhost:4000/x", bearer("LITELLM")],
    [{ type: "openai-compatible", base_url: "http://127.0.0.1:9/v1" }, "http://127.0.0.1:9/v1/x", {}],
    [GEMINI, "https://generativelanguage.googleapis.com/v1beta/x", { "x-goog-api-key": "key-of-GEMINI" }],
    [AZURE, "https://acme.openai.azure.com/openai/v1/x", { "api-key": "key-of-AZURE_OPENAI" }],
    [BEDROCK, "https://bedrock-runtime.eu-west-1.amazonaws.com/x", bearer("AWS")],
    [{ type: "vertex" }, vertex("aiplatform", "global"), {}],
    [{ type: "vertex", region: "eu" }, vertex("aiplatform.eu.rep", "eu"), {}],
    [{ type: "vertex", region: "us-east5" }, vertex("us-east5-aiplatform", "us-east5"), {}],
  ];
  for (const [provider, url, headers] of expected) {
    const endpoint = endpointOf(provider, environment(variables));
    assert.deepEqual([endpoint.url("/x"), endpoint.headers], [url, headers]);
  }
  assert.throws(() => endpointOf({ type: "xai" }, environment({ OPENAI_API_KEY: KEY })), /XAI_API_KEY is not set/);
});

Deno.test("a provider that could never be called is refused before the first request", async () => {
  await using server = modelServer();
  const refusals = [
    [at(server, { type: "openai" }), /names no model/],
    [at(server, { type: "openrouter" }), /names no model/],
    [at(server, { type: "gemini" }), /names no model/],
    [AZURE, /has no base_url/],
    [{ ...at(server, AZURE), base_url: `${server.url}/openai/deployments/other` }, /names a deployment/],
    [BEDROCK, /has no region/],
    [{ ...BEDROCK, region: "example.invalid/" }, /is no region/],
    [{ type: "vertex", model: "m" }, /has no project/],
    [at(server, { ...BEDROCK, api: "embeddings" }), /cannot get embeddings/],
    [at(server, { ...BEDROCK, response_format: "json_object" }), /no JSON mode/],
    [at(server, { type: "anthropic", model: "m", response_format: { type: "json_object" } }), /no JSON mode/],
  ];
  for (const [provider, message] of refusals) {
    await assert.rejects(openModel(provider, environment({ TEST_KEY: KEY })), { name: "InputError", message });
  }
  await assert.rejects(take(prompt({ ...server.provider, region: "us-east-1" })), /"region" is only for/);
  assert.equal(server.requests.length, 0);
});

Deno.test("a compatible service gets its own names for the limit and the seed", async () => {
  const names = { mistral: "max_tokens random_seed", cerebras: "max_completion_tokens seed", xai: "max_tokens seed" };
  for (const [type, expected] of Object.entries(names)) {
    const { request, output } = await exchange({ type, model: "m", max_tokens: 9, seed: 1 }, completion("ok"));
    assert.deepEqual([Object.keys(request.body).join(" "), output], [`model messages ${expected}`, "ok"]);
  }
  const usage = { prompt_tokens: 1, completion_tokens: 2, cost: { total_cost: 0.005 } };
  assert.equal((await exchange({ type: "perplexity", model: "m" }, completion("ok", { usage }))).usage.cost_usd, 0.005);
});

Deno.test("thoughts are paid for and not graded, and cached input has its own price", async () => {
  const price = { input: 1e6, cached_input: 0, output: 2e6 };
  const usageMetadata = { promptTokenCount: 10, cachedContentTokenCount: 4, candidatesTokenCount: 5 };
  const gemini = await exchange(
    { ...GEMINI, price },
    geminiReply([{ text: "Hm.", thought: true }, { text: "Hel" }, { text: "lo" }], "STOP", {
      usageMetadata: { ...usageMetadata, thoughtsTokenCount: 20 },
    }),
  );
  const bedrock = await exchange(
    { ...BEDROCK, price },
    bedrockReply([{ reasoningContent: { reasoningText: { text: "Hm." } } }, { text: "Hello" }], "end_turn", {
      usage: { inputTokens: 6, cacheReadInputTokens: 4, outputTokens: 25, totalTokens: 35 },
    }),
  );
  for (const { output, finish_reason, usage } of [gemini, bedrock]) {
    assert.deepEqual([output, finish_reason], ["Hello", "stop"]);
    assert.deepEqual(usage, { input_tokens: 10, output_tokens: 25, cost_usd: 56 });
  }
  assert.deepEqual([gemini.model, bedrock.model], ["gemini-loopback-001", BEDROCK.model]);
  const unreported = geminiReply([{ text: "Hello" }], "STOP", { usageMetadata: {} });
  assert.equal((await exchange({ ...GEMINI, price }, unreported)).usage, undefined);
});

Deno.test("a filtered answer is a refusal, and a broken or blank one is an error", async () => {
  const filtered = [
    await exchange(GEMINI, { promptFeedback: { blockReason: "SAFETY" } }),
    await exchange(AZURE, { choices: [{ message: { content: null }, finish_reason: "content_filter" }] }),
  ];
  for (const { output, refusal, finish_reason } of filtered) {
    assert.deepEqual([output, refusal, finish_reason], ["refused", "refused", "content_filter"]);
  }
  const guarded = await exchange(BEDROCK, bedrockReply([{ text: "Not that." }], "guardrail_intervened"));
  assert.deepEqual([guarded.output, guarded.refusal], ["Not that.", "Not that."]);
  const errors = [
    [GEMINI, geminiReply([{ text: "Hm.", thought: true }], "MAX_TOKENS"), /ended as "length"/],
    [GEMINI, geminiReply([], "MALFORMED_FUNCTION_CALL"), /MALFORMED_FUNCTION_CALL/],
    [GEMINI, geminiReply([{ text: "Half" }], "OTHER"), /OTHER/],
    [GEMINI, completion("another API"), /Cannot call gemini/],
    [BEDROCK, bedrockReply([{ text: " " }], "max_tokens"), /ended as "length"/],
    [BEDROCK, bedrockReply([{ text: "Half" }], "malformed_model_output"), /malformed_model_output/],
    [BEDROCK, {}, /Cannot call bedrock/],
  ];
  for (const [provider, response, message] of errors) assert.match((await exchange(provider, response)).error, message);
});

Deno.test("a call keeps a long integer, and goes back with its signature and result", async () => {
  const ORDER = "9007199254740993";
  const order = JSON.rawJSON(ORDER);
  const reasoning = { reasoningContent: { reasoningText: { text: "Hm.", signature: "sig" } } };
  const turns = [
    [GEMINI, geminiReply([{ functionCall: { name: "find", args: { order } }, thoughtSignature: "sig" }])],
    [
      { type: "bedrock", model: "us.anthropic.claude-haiku-5-5" },
      bedrockReply([reasoning, { toolUse: { toolUseId: "t1", name: "find", input: { order } } }], "tool_use"),
    ],
  ];
  for (const [provider, response] of turns) {
    await using server = modelServer(() => response);
    const model = await openModel(at(server, provider), environment({ TEST_KEY: KEY }));
    const ask = (messages) => model.ask({ messages, tools, variables: {} }, new AbortController().signal);
    const user = { role: "user", content: "hi" };
    const { message, finish_reason, trace } = await ask([user]);
    assert.deepEqual([finish_reason, JSON.stringify(toolsOf({ trace }))], [
      "tool_calls",
      `[["find",{"order":${ORDER}}]]`,
    ]);
    await ask([user, message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "shipped" }]);
    assert.match(server.requests[1].text, new RegExp(`"(thoughtS|s)ignature":"sig".*"shipped"`));
    assert.ok(server.requests[1].text.includes(`{"order":${ORDER}}`));
  }
});

Deno.test("a schema is asked for in each service's way, and extra_body keeps its neighbours", async () => {
  const extra_body = { generationConfig: { topP: 0.5 } };
  const gemini = await exchange({ ...GEMINI, response_format, extra_body }, geminiReply([{ text: '{"ok":true}' }]));
  assert.deepEqual(gemini.request.body.generationConfig, {
    responseMimeType: "application/json",
    responseJsonSchema: schema,
    topP: 0.5,
  });
  const asTool = bedrockReply([{ toolUse: { toolUseId: "t1", name: "json", input: { ok: true } } }], "tool_use");
  const { output, finish_reason, trace, request } = await exchange({ ...BEDROCK, response_format }, asTool);
  assert.deepEqual(request.body.toolConfig.tools[0].toolSpec.inputSchema.json, schema);
  assert.deepEqual([output, finish_reason, trace], ['{"ok":true}', "stop", undefined]);
});

Deno.test("a setting that would be changed on the way stops the run", async () => {
  const response = bedrockReply([{ text: "ok" }]);
  await assert.rejects(exchange({ ...BEDROCK, temperature: 1.5 }, response), { name: "InputError", message: /1\.5/ });
  assert.equal((await exchange({ ...BEDROCK, temperature: 1, seed: 1 }, response)).output, "ok");
});

Deno.test("each cloud's errors stop the run, are tried again, or fail one sample", async () => {
  const google = (code, message, details) => [code, { error: { code, message, details } }];
  const errors = [
    [GEMINI, google(400, `API key not valid: ${KEY}`), "stops"],
    [GEMINI, google(404, "models/x is not found for API version v1beta"), "stops"],
    [
      GEMINI,
      google(429, "Quota", [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] }]),
      "stops",
    ],
    [GEMINI, google(429, "Quota", [{ retryDelay: "0s" }]), "passes"],
    [GEMINI, google(503, "The model is overloaded"), "passes"],
    [GEMINI, google(400, "The input token count exceeds the maximum"), "fails"],
    [BEDROCK, [403, { message: "You don't have access to the model" }], "stops"],
    [BEDROCK, [400, { message: "The provided model identifier is invalid." }], "stops"],
    [BEDROCK, [429, { message: "Too many requests" }], "passes"],
    [BEDROCK, [400, { message: "Input is too long for requested model." }], "fails"],
    [AZURE, [404, { error: { code: "DeploymentNotFound", message: "No such deployment" } }], "stops"],
    [AZURE, [400, { error: { code: "content_filter", message: "The response was filtered" } }], "fails"],
  ];
  const ok = { gemini: geminiReply([{ text: "ok" }]), bedrock: bedrockReply([{ text: "ok" }]) };
  for (const [provider, [status, body], expected] of errors) {
    await using server = modelServer((_, number) => number === 1 ? failing(status, body) : ok[provider.type]);
    const [outcome, text] = await takeOne(prompt(at(server, provider))).then(
      ({ error }) => [error ? "fails" : "passes", error],
      (error) => [error.name === "InputError" && "stops", error.message],
    );
    assert.deepEqual([outcome, server.requests.length], [expected, expected === "passes" ? 2 : 1], text);
    if (text) assert.ok(text.includes((body.error ?? body).message.replace(KEY, "[redacted TEST_KEY]")), text);
  }
});

Deno.test("a cloud's answers are cached by all that decides them, without the key", async () => {
  using folder = project();
  await using server = modelServer((_, number) => geminiReply([{ text: `answer ${number}` }]));
  const outputs = async (more) => {
    const target = prompt(at(server, { ...GEMINI, ...more }));
    const samples = await take(target, { cases: numbered(2), concurrency: 1, options: { cache: folder.dir } });
    return samples.map(({ output }) => output.split(" ")[1]);
  };
  assert.deepEqual(await outputs(), ["1", "2"]);
  assert.deepEqual(await outputs(), ["1", "2"]);
  assert.deepEqual(await outputs({ temperature: 0.5 }), ["3", "4"]);
  assert.deepEqual(await outputs({ model: "gemini-3.7-flash" }), ["5", "6"]);
  assert.ok(!textUnder(folder.dir).includes(KEY));
});

Deno.test("similarity is judged on Gemini's embeddings, and on none that the suite did not name", async () => {
  await using server = modelServer(() => ({ embeddings: [{ values: [1, 0] }, { values: [3, 4] }] }));
  const grade = (provider) =>
    takeOne(() => "dog", { cases: [{ input: "hi", assertions: [{ type: "similar", value: "cat", provider }] }] });
  const sample = await grade(at(server, { type: "gemini", model: "gemini-embedding-001" }));
  assert.match(JSON.stringify(sample), /the similarity is 0\.600/);
  assert.equal(server.requests[0].url.pathname, "/v1beta/models/gemini-embedding-001:batchEmbedContents");
  await assert.rejects(grade(undefined), /name the model that embeds/);
});
