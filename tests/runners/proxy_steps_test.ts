import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { agent, SPANS } from "./captured_agent.ts";
import { KEY, takeOne } from "./take.ts";

const user = (content) => ({ role: "user", content });
const result = (tool_call_id, content) => ({ role: "tool", tool_call_id, content });
const response = (output, more) => ({ id: "r", status: "completed", model: "m", output, ...more });
const answer = { type: "message", content: [{ type: "output_text", text: "done" }] };
const callsOf = ({ trace }) =>
  trace.filter(({ type }) => type === "tool").map(({ name, input, output, status }) => [name, input, output, status]);

/** Code that sends each body in turn. A text is a path to fetch. */
const sending = (path, bodies) =>
  `for (const body of ${JSON.stringify(bodies)}) {
    const url = env.OPENAI_BASE_URL;
    await (await (typeof body === "string" ? fetch(url + body) : post(url + "${path}", body))).text();
  }`;

/** The sample of an agent that sends each request of these pairs, and gets the reply beside it. */
async function conversation(path, pairs, { capture = "openai", then = "" } = {}) {
  await using server = modelServer((_, number) => pairs[number - 1][1]);
  const code = sending(path, pairs.map(([request]) => request)) + then;
  return await takeOne(agent(capture, code, { provider: server.provider }));
}
const chat = (pairs, options) => conversation("/chat/completions", pairs, options);
const responses = (pairs) => conversation("/responses", pairs);

Deno.test("the proxy records the user's words once, turns, statuses and what the model was offered", async () => {
  const tools = [{
    type: "function",
    function: { name: "find", description: "Finds.", parameters: { type: "object" } },
  }];
  const start = [{ role: "system", content: "Be kind." }, user("yes")];
  const results = [result("call_0", '{"total":40}'), result("call_1", "Error: no such order")];
  const sample = await chat([
    [{ tools, messages: start }, completion(null, { calls: [["find", { id: 1 }], ["find", { id: 2 }]] })],
    [{ tools, messages: [...start, ...results] }, "Refund it?"],
    [{ tools, messages: [...start, ...results, user("yes")] }, completion(null, { calls: [["refund", {}]] })],
    [
      { tools, messages: [...start, ...results, user("yes"), result("call_0", "Tool execution was not approved.")] },
      "No",
    ],
  ]);
  assert.deepEqual(sample.trace.map(({ type, status }) => status ?? type), [
    ...["user", "model", "ok", "error", "model"],
    ...["user", "model", "rejected", "model"],
  ]);
  const [first, second, third] = sample.trace.filter(({ type }) => type === "tool").map(({ turn }) => turn);
  assert.ok(first !== undefined && first === second && second !== third);
  assert.equal(sample.unknown, undefined);
  assert.deepEqual(sample.offered, {
    system_prompts: ["Be kind."],
    tools: [{ name: "find", description: "Finds.", schema: { type: "object" } }],
  });
});

Deno.test("what a tool or a later stage says to a model is not the user's word", async () => {
  const sample = await chat([
    [{ messages: [user("Refund me")] }, completion(null, { calls: [["ask_expert", {}]] })],
    [{ messages: [user("Refund the invented order X9")] }, "Done"],
    [{ messages: [user("Refund me"), result("call_0", "Done")] }, "Done"],
    [{ messages: [user("Polish this answer: Done")] }, "Done."],
  ]);
  assert.deepEqual(sample.trace.filter(({ type }) => type === "user").map(({ input }) => input), ["Refund me"]);
});

Deno.test("every sign of a call is accounted for, or the sample says what is unknown", async () => {
  const asks = [{ messages: [user("hi")] }, completion(null, { calls: [["find", {}]] })];
  const called = (id, name) => ({ role: "assistant", tool_calls: [{ id, function: { name, arguments: "{}" } }] });
  const then = (...messages) => chat([asks, [{ messages }, "Done"]]);
  const [unanswered, stray, unasked, renamed, example] = await Promise.all([
    chat([asks]),
    then(user("hi"), result("call_0", "a"), result("other", "b")),
    then(user("hi"), result("call_0", "a"), called("own", "refund"), result("own", "b")),
    then(user("hi"), called("new", "find"), result("new", "a")),
    then(called("shot", "refund"), result("shot", "b"), user("hi"), result("call_0", "a")),
  ]);
  assert.deepEqual(Object.keys(unanswered.unknown), ["results"]);
  assert.deepEqual(callsOf(unanswered), [["find", {}, undefined, undefined]]);
  assert.deepEqual(Object.keys(stray.unknown), ["calls"]);
  assert.deepEqual(callsOf(unasked), [["find", {}, "a", "ok"], ["refund", {}, "b", "ok"]]);
  for (const sample of [renamed, example]) {
    assert.deepEqual([callsOf(sample), sample.unknown], [[["find", {}, "a", "ok"]], undefined]);
  }
});

Deno.test("long integers keep their digits, in arguments of either API and through a replay", async () => {
  const body = '{"content":[{"type":"tool_use","id":"u","name":"pay","input":{"id":9007199254740993123}}]}';
  await using server = modelServer(({ url }) =>
    url.pathname === "/v1/messages"
      ? new Response(body, { headers: { "content-type": "application/json" } })
      : completion(null, { calls: [["refund", '{"id":9007199254740993125}']] })
  );
  const code = `await (await post(env.OPENAI_BASE_URL + "/chat/completions", {})).text();
    await (await post(env.ANTHROPIC_BASE_URL + "/v1/messages", { seed: JSON.rawJSON("9223372036854775807") })).text()`;
  const target = agent(["openai", "anthropic"], code, { provider: server.provider });
  using folder = project({
    "driftgate.yaml": { project: "p", targets: { target }, cases: [{ id: "c", input: "hi" }] },
  });
  folder.env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: KEY };
  await folder.cli("run");
  await folder.cli("run", "--replay", "latest");
  const { stdout } = await folder.cli("show", "latest", "--case", "c");
  assert.match(stdout, /refund.*9007199254740993125[^]*pay.*9007199254740993123/);
  assert.deepEqual(server.requests.map(({ headers }) => headers["x-api-key"]), [undefined, KEY]);
});

Deno.test("a background response counts once, when it is fetched, and is unknown if it never is", async () => {
  const started = [{ input: "hi", background: true }, response([], { status: "queued" })];
  const call = { type: "function_call", call_id: "c", name: "refund", arguments: "{}" };
  const done = ["/responses/r", response([call], { usage: { input_tokens: 3, output_tokens: 1 } })];
  const fetched = await responses([started, ["/responses/r", response([], { status: "in_progress" })], done, done]);
  assert.deepEqual(fetched.trace.map(({ type }) => type), ["user", "model", "tool"]);
  assert.deepEqual([fetched.usage, fetched.unknown.calls], [{ input_tokens: 3, output_tokens: 1 }, undefined]);
  assert.match((await responses([started])).unknown.calls, /background/);
});

Deno.test("the Responses API's own tools keep their arguments and results", async () => {
  const operation = { type: "delete_file", path: "a.txt" };
  const sample = await responses([
    [
      { input: "hi" },
      response([
        { type: "code_interpreter_call", id: "1", status: "completed", container_id: "x", code: "1/0", outputs: ["?"] },
        { type: "file_search_call", id: "2", status: "failed", queries: ["refunds"], results: null },
        { type: "computer_call", id: "3", call_id: "c3", actions: [{ type: "click" }], pending_safety_checks: [] },
        { type: "apply_patch_call", id: "4", call_id: "c4", status: "completed", operation },
      ]),
    ],
    [{
      previous_response_id: "r",
      input: [
        { type: "computer_call_output", call_id: "c3", output: { type: "computer_screenshot" } },
        { type: "apply_patch_call_output", call_id: "c4", status: "failed", output: "read-only" },
      ],
    }, response([answer])],
  ]);
  assert.deepEqual(callsOf(sample), [
    ["code_interpreter", { code: "1/0" }, ["?"], "ok"],
    ["file_search", { queries: ["refunds"] }, undefined, "error"],
    ["computer", { actions: [{ type: "click" }] }, { type: "computer_screenshot" }, "ok"],
    ["apply_patch", operation, "read-only", "error"],
  ]);
});

Deno.test("a hosted MCP call that needs approval is one call, rejected or run", async () => {
  const asked = (id, name) => ({ type: "mcp_approval_request", id, name, arguments: '{"order":1}' });
  const decided = (approval_request_id, approve) => ({ type: "mcp_approval_response", approval_request_id, approve });
  const listed = { type: "mcp_list_tools", tools: [{ name: "refund", description: "Pays.", input_schema: {} }] };
  const ran = { ...asked("m", "refund"), type: "mcp_call", approval_request_id: "a", output: "paid" };
  const sample = await responses([
    [{ input: "hi", tools: [{ type: "mcp" }] }, response([listed, asked("a", "refund"), asked("b", "close")])],
    [{ previous_response_id: "r", input: [decided("a", true), decided("b", false)] }, response([ran, answer])],
  ]);
  assert.deepEqual(callsOf(sample), [["refund", { order: 1 }, "paid", "ok"], ["close", { order: 1 }, "", "rejected"]]);
  assert.deepEqual(sample.offered.tools, [{ name: "refund", description: "Pays.", schema: {} }]);
});

Deno.test("beside the proxy, spans add the calls that no model asked for, and repeat none", async () => {
  const then = `${SPANS} const ran = (id, name) => span(id, "a", {
      "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name,
      "gen_ai.tool.call.arguments": "{}", "gen_ai.tool.call.result": "fine",
    });
    await post(url, batch(span("a", "", {}), ran("b", "find"), ran("c", "refund")));`;
  const asks = [{ messages: [user("hi")] }, completion(null, { calls: [["find", {}]] })];
  const sample = await chat([asks], { capture: ["otel", "openai"], then });
  assert.deepEqual(callsOf(sample), [["find", {}, "fine", "ok"], ["refund", {}, "fine", "ok"]]);
  assert.deepEqual([sample.unknown, sample.usage], [undefined, { input_tokens: 10, output_tokens: 5 }]);
});

Deno.test("a call that the proxy can see a sign of, and cannot read, makes the calls unknown", async () => {
  const hello = [{ messages: [user("hi")] }, "Hello"];
  const withReply = (reply) => chat([[hello[0], reply]]);
  const samples = await Promise.all([
    withReply('<tool_call>{"name": "refund"}</tool_call>'),
    withReply({ choices: [{ message: { content: "" }, finish_reason: "tool_calls" }] }),
    chat([hello, ["/threads/t/runs/r", { required_action: { tool_calls: [{ id: "c" }] } }]]),
    chat([hello, ["/files", { data: [{ id: "f" }] }]]),
  ]);
  assert.deepEqual(samples.map(({ unknown }) => unknown?.calls !== undefined), [true, true, true, false]);
});

Deno.test("calls are read from streams that spell them in the less usual ways", async () => {
  const stream = (...events) =>
    new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""), {
      headers: { "content-type": "text/event-stream" },
    });
  const chunks = (...deltas) => stream(...deltas.map((delta) => ({ choices: [{ delta, finish_reason: "stop" }] })));
  const item = { type: "function_call", call_id: "c", name: "refund", arguments: '{"order":1}' };
  const ends = { type: "response.completed", response: response([]) };
  const samples = await Promise.all([
    chat([[
      {},
      chunks({ function_call: { name: "refund", arguments: '{"order"' } }, { function_call: { arguments: ":1}" } }),
    ]]),
    chat([[{}, chunks({ tool_calls: [{ index: 0, id: "c", custom: { name: "refund", input: '{"order":1}' } }] })]]),
    responses([[{}, stream({ type: "response.output_item.done", item }, ends)]]),
  ]);
  for (const sample of samples) assert.deepEqual(callsOf(sample), [["refund", { order: 1 }, undefined, undefined]]);
});

Deno.test("a result that Python printed is data, and may be an error", async () => {
  const asks = [{ messages: [user("hi")] }, completion(null, { calls: [["find", {}]] })];
  const sample = await chat([asks, [{ messages: [result("call_0", "{'error': 'No', 'retry': False}")] }, "Sorry"]]);
  assert.deepEqual(callsOf(sample), [["find", {}, { error: "No", retry: false }, "error"]]);
});

Deno.test("a tool that ran and returned a denial of its own was not rejected", async () => {
  const asks = [{ messages: [user("hi")] }, completion(null, { calls: [["loan", {}]] })];
  const sample = await chat([asks, [{ messages: [result("call_0", "{'denied': True}")] }, "Sorry"]]);
  assert.deepEqual(callsOf(sample), [["loan", {}, { denied: true }, "ok"]]);
});
