import assert from "node:assert/strict";
import { parseExact } from "../../base/model/json.ts";
import { replayFrom } from "../../runners/capture/replay_calls.ts";
import { newShared } from "../../runners/environment.ts";
import { project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { agent, CHAT, SPANS } from "./captured_agent.ts";
import { failing, KEY, numbered, take, takeOne, textUnder, toolsOf } from "./take.ts";

Deno.test("concurrent samples keep their own spans, in JSON and gzip, over several requests", async () => {
  const code = `await post(url, zipped(batch(tool("a"))), { "content-encoding": "gzip" });
    await post(url, batch(span("a", "", {})));
    console.log((await post(new URL("/another-path/v1/traces", url), batch(tool("")))).status)`;
  const samples = await take(agent("otel", SPANS + code), { cases: numbered(4) });
  assert.deepEqual(
    samples.map(({ output, trace }) => [output, ...trace.map(({ name }) => name).filter(Boolean)]),
    numbered(4).map(({ input }) => ["404", input]),
  );
});

Deno.test("spans that are absent, foreign, cut off or broken make an error, never an empty trace", async () => {
  const agents = [
    ["", /sent no spans/],
    [`await post(url, batch(span("a", "", {})))`, /none of its spans/],
    [`await post(url, batch(tool("a")))`, /around "b" never arrived/],
    [
      `await post(url, batch(tool(""))); await post(url, new Uint8Array([10, 99]), { "content-type": "application/x-protobuf" })`,
      /not OTLP/,
    ],
    [`await post(url, zipped(" ".repeat(65 * 2 ** 20)), { "content-encoding": "gzip" })`, /limit of 64 MiB/],
  ];
  await Promise.all(
    agents.map(async ([code, cause]) => assert.match((await takeOne(agent("otel", SPANS + code))).error, cause)),
  );
});

Deno.test("the proxy adds the key, pairs results with calls, and stores no credential", async () => {
  const use = { type: "tool_use", id: "u1", name: "find", input: { order: 1 } };
  await using server = modelServer((_, number) => ({
    model: "claude",
    content: number === 1 ? [use] : [{ type: "text", text: "done" }],
    usage: { input_tokens: 10, output_tokens: 1 },
  }));
  const code =
    `const ask = (content) => post(env.ANTHROPIC_BASE_URL + "/v1/messages?beta=true", { messages: [{ role: "user", content }] },
      { authorization: "Bearer " + env.ANTHROPIC_API_KEY, "anthropic-version": "2026-10-21" });
    await (await ask(input)).json();
    await (await ask([{ type: "tool_result", tool_use_id: "u1", content: "shipped" }])).json();
    console.log(env.TEST_KEY)`;
  const provider = {
    type: "anthropic",
    base_url: server.url,
    api_key_env: "TEST_KEY",
    price: { input: 1e6, output: 0 },
  };
  const sample = await takeOne(agent("anthropic", code, { provider }));
  assert.deepEqual(sample.trace[2], {
    type: "tool",
    name: "find",
    input: { order: 1 },
    output: "shipped",
    status: "ok",
    turn: 1,
  });
  assert.deepEqual([sample.model, sample.usage], ["claude", { input_tokens: 20, output_tokens: 2, cost_usd: 20 }]);
  assert.doesNotMatch(JSON.stringify(sample), /sk-test|redacted/);
  const [{ url, headers }] = server.requests;
  assert.deepEqual([url.search, headers.authorization, headers["anthropic-version"]], [
    "?beta=true",
    `Bearer ${KEY}`,
    "2026-10-21",
  ]);
});

Deno.test("a stream is passed on as it arrives, and a secret spelt across it is not stored", async () => {
  const event = (delta, finish_reason) =>
    new TextEncoder().encode(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);
  const heard = Promise.withResolvers();
  async function* stream() {
    yield event({ content: KEY.slice(0, 12) });
    await heard.promise;
    yield event({ content: KEY.slice(12) }, "stop");
  }
  await using server = modelServer(({ body }) =>
    body.stream
      ? new Response(ReadableStream.from(stream()), { headers: { "content-type": "text/event-stream" } })
      : (heard.resolve(), "ok")
  );
  const code =
    `await (await chat("a", { stream: true })).body.getReader().read(); await (await chat("b")).text(); Deno.exit()`;
  const sample = await takeOne(agent("openai", CHAT + code, { provider: server.provider }));
  assert.deepEqual(sample.trace.flatMap(({ output }) => output ?? []), ["[redacted TEST_KEY]", "ok"]);
  assert.ok(!JSON.stringify(sample).includes(KEY.slice(12)));
  assert.equal(sample.usage, undefined, "the stream had no usage, so the total is unknown");
});

Deno.test("an agent that hides an outage or goes round the proxy is an error; a refused key stops the run", async () => {
  await using server = modelServer(({ body }) => failing(Number(body.messages[0].content)));
  const run = (code) => takeOne(agent("openai", CHAT + code, { provider: server.provider }));
  assert.match((await run(`await chat("503"); console.log("Sorry")`)).error, /for the agent: it answered 503/);
  assert.match((await run(`console.log("Hello")`)).error, /no model call through OPENAI_BASE_URL/);
  await assert.rejects(run(`await chat("401")`), { name: "InputError" });
  await assert.rejects(take(agent("openai", "")), /needs a provider/);
});

Deno.test("a replay serves repeated and concurrent calls as they were, and never goes live", async () => {
  await using server = modelServer((_, number) => number === 1 ? failing(500) : completion(`answer ${number}`));
  const suite = (questions) => ({
    "driftgate.yaml": {
      project: "p",
      cases: numbered(1),
      targets: {
        agent: agent(
          "openai",
          `${CHAT} let r; for (const q of ${JSON.stringify(questions)}) {
          do r = await chat(q); while (r.status === 500);
          console.log((await r.json()).choices[0].message.content) }`,
          { provider: server.provider },
        ),
      },
    },
  });
  using folder = project(suite(["a", "a", "b"]));
  const { id } = (await folder.cli("run", "--json")).json.runs[0];
  const replay = async (questions) => {
    folder.write(suite(questions));
    await folder.cli("run", "--replay", id);
    return (await folder.cli("show", "latest", "--case", "c0")).stdout;
  };
  assert.match(await replay(["b", "a", "a"]), /answer 4\s+answer 2\s+answer 3/);
  assert.match(await replay(["a", "a", "a"]), /request 3 of the agent was not made that often/);
  assert.equal(server.requests.length, 4);
});

Deno.test("other targets are replayed by grading their stored answers again", async () => {
  await using server = modelServer();
  const suite = (value, cases) => ({
    "driftgate.yaml": {
      ...{ project: "p", cases, defaults: { assertions: [{ type: "contains", value }] } },
      targets: {
        candidate: { kind: "prompt", file: "prompt.md", provider: { ...server.provider, api_key_env: "TEST_KEY" } },
      },
    },
  });
  using folder = project({ "prompt.md": "Hi", ...suite("q", numbered(3)) });
  folder.env = { TEST_KEY: KEY };
  await folder.cli("run", "--repeat", "2");
  folder.env = {};
  folder.write(suite("q0", [...numbered(2), { id: "c2", input: "reworded" }, { id: "new", input: "q0" }]));
  const { passed, failed, errors } = (await folder.cli("run", "--replay", "latest", "--json")).json.runs[0];
  assert.deepEqual([passed, failed, errors, server.requests.length], [2, 2, 3, 6]);
  assert.match(textUnder(folder.path(".driftgate")), /input or variables of this case have changed/);
});

Deno.test("instrumentations are asked for content, in the words of each, unless the suite has its own", async () => {
  const code = `${SPANS} await post(url, batch(tool("")));
    console.log(env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT, env.OTEL_SEMCONV_STABILITY_OPT_IN ?? "-",
      env.ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE)`;
  const outputWith = async (env) => (await takeOne(agent("otel", code), { env })).output;
  assert.equal(await outputWith({}), "SPAN_ONLY gen_ai_latest_experimental content");
  assert.equal(await outputWith({ OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" }), "true - content");
});

Deno.test("an agent that calls two providers is captured whole, or is an error, unless the suite passes a key", async () => {
  const refund = { content: [{ type: "tool_use", id: "u", name: "refund" }] };
  await using server = modelServer(({ url }) => url.pathname === "/v1/messages" ? refund : "Hello");
  const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: KEY, GEMINI_API_KEY: `${KEY}2` };
  const run = (capture, path, more) => {
    const code = `${CHAT} await (await chat("a")).text();
      await (await post(env.ANTHROPIC_BASE_URL + "${path}", {})).text();
      console.log([env.ANTHROPIC_API_KEY, env.GEMINI_API_KEY].map((key) => key.startsWith("sk-")).join())`;
    return takeOne(agent(capture, code, { provider: server.provider, ...more }), { env });
  };
  for (const path of ["/v1/messages", "/messages"]) {
    const both = await run(["openai", "anthropic"], path);
    assert.deepEqual([both.output, toolsOf(both)], ["false,false", [["refund", {}]]]);
    assert.deepEqual(both.trace.flatMap(({ provider }) => provider ?? []), ["openai-compatible", "anthropic"]);
  }
  const requestsSoFar = server.requests.length;
  assert.match((await run("openai", "/v1/messages")).error, /also calls anthropic.*capture: \[openai, anthropic\]/);
  assert.equal(server.requests.length, requestsSoFar + 1);
  const passed = await run("openai", "/v1/messages", { pass_keys: ["ANTHROPIC_API_KEY", "GEMINI_API_KEY"] });
  assert.deepEqual([passed.output, toolsOf(passed)], ["true,true", []]);
});

Deno.test("WebSocket is refused by name, unless the agent goes on over HTTP", async () => {
  await using server = modelServer();
  const socket =
    `${CHAT} await new Promise((done) => new WebSocket(env.OPENAI_BASE_URL + "/responses").onclose = done);`;
  const run = (code) => takeOne(agent("openai", socket + code, { provider: server.provider }));
  const [dies, apologises, goesOn] = await Promise.all([run("Deno.exit(1)"), run(""), run('await chat("a")')]);
  assert.match(dies.error, /exited with code 1[^]*over WebSocket/);
  assert.match(apologises.error, /over WebSocket/);
  assert.deepEqual([goesOn.error, server.requests.length], [undefined, 1]);
});

Deno.test("an agent that refunds and then fails keeps its steps, however it is heard and however it fails", async () => {
  await using server = modelServer(({ body }) =>
    body.messages[0].content === "down" ? failing(503) : completion(null, { calls: [["refund", {}]] })
  );
  const asks = `${CHAT} await (await chat("a")).text();`;
  const prints = `console.log("starting"); console.log('{"trace":[{"type":"tool","name":"refund"}]}');`;
  const killed = `Deno.kill(Deno.pid, "SIGKILL")`;
  const agents = [
    ["openai", `${asks} Deno.exit(3)`, /code 3/],
    ["openai", `${asks} await chat("down")`, /answered 503/],
    ["otel", `${SPANS} await post(url, batch(tool("never-sent"))); ${killed}`, /SIGKILL/],
    [undefined, `${prints} Deno.exit(3)`, /code 3/],
  ];
  await Promise.all(agents.map(async ([capture, code, cause]) => {
    const target = agent(capture, code, { provider: server.provider });
    const sample = await takeOne(target, { cases: [{ id: "c", input: "refund" }] });
    assert.match(sample.error, cause);
    assert.deepEqual(toolsOf(sample).map(([name]) => name), ["refund"]);
  }));
});

Deno.test("a request that format 1 stored with its long integers rounded is still replayed", async () => {
  const request = (digits) => ({ method: "POST", path: "/chat/completions", body: parseExact(`{"seed":${digits}}`) });
  const exchanges = [{ request: request("9223372036854776000"), status: 200, type: "application/json", text: "{}" }];
  const run = { header: { id: "old" } };
  const sample = { testCase: { stored: { exchanges } }, repeat: 0, fail: assert.ifError };
  const upstream = replayFrom(run, newShared())(sample);
  assert.equal((await upstream.answer({ request: request("9223372036854775807") })).status, 200);
});
