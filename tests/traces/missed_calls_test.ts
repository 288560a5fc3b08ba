import assert from "node:assert/strict";
import { recognise, soleReply } from "../../traces/recognise.ts";
import { project } from "../support/cli.ts";
import { chat, span, toolsOf } from "../support/spans.ts";

const read = (value) => recognise([JSON.parse(JSON.stringify(value))]);
const calls = (trace) => toolsOf(trace).map(({ name, input, output }) => [name, input, output]);
const USER = { role: "user", content: "Go" };
const DONE = { role: "assistant", content: "Done" };
const args = { n: 1 };
const said = (...parts) => ({ role: "assistant", parts });
const lc = (name, kwargs) => ({ lc: 1, type: "constructor", id: ["langchain_core", "messages", name], kwargs });
const invocation = { state: "result", toolCallId: "c", toolName: "make_call", args, result: "ok" };
const shown = { toolCallId: "c", state: "output-available", input: args, output: "ok" };
const asked = { id: "c", function: { name: "make_call", arguments: '{"n":1}' } };
const encoded = (role, part) => ({ role, content: JSON.stringify([part]) });

Deno.test("each framework's messages give the call once, with its result", () => {
  const files = [
    ["vercel-ai", [USER, said({ type: "tool-make_call", ...shown }, { type: "text", text: "Done" })]],
    ["vercel-ai", [USER, said({ type: "dynamic-tool", toolName: "make_call", ...shown }), DONE]],
    ["vercel-ai", [USER, { ...DONE, toolInvocations: [invocation] }]],
    ["vercel-ai", [USER, {
      ...said({ type: "tool-invocation", toolInvocation: invocation }),
      toolInvocations: [invocation],
    }, DONE]],
    ["langchain", {
      messages: [
        lc("HumanMessage", { content: "Go" }),
        lc("AIMessageChunk", {
          content: [{ type: "tool_use", id: "c", name: "make_call", input: args }],
          tool_calls: [{ id: "c", name: "make_call", args }],
          additional_kwargs: { tool_calls: [asked] },
        }),
        lc("ToolMessage", { content: "ok", tool_call_id: "c" }),
        lc("AIMessage", { content: "Done", tool_calls: [], invalid_tool_calls: [] }),
      ],
    }],
    ["pydantic-ai", [
      {
        kind: "request",
        parts: [{ part_kind: "system-prompt", content: "Be kind" }, { part_kind: "user-prompt", content: "Go" }],
      },
      { kind: "response", parts: [{ part_kind: "tool-call", tool_name: "make_call", tool_call_id: "c", args }] },
      {
        kind: "request",
        parts: [{ part_kind: "tool-return", tool_name: "make_call", tool_call_id: "c", content: "ok" }],
      },
      { kind: "response", parts: [{ part_kind: "text", content: "Done" }] },
    ]],
    ["openai-responses", [
      USER,
      { type: "function_call", callId: "c", name: "make_call", arguments: '{"n":1}' },
      { type: "function_call_result", callId: "c", name: "make_call", output: "ok" },
      DONE,
    ]],
    ["messages", [USER, { role: "assistant", toolCalls: [asked] }, {
      id: "m",
      toolCallId: "c",
      role: "tool",
      content: "ok",
    }, DONE]],
    ["messages", [
      encoded("user", { text: "Go" }),
      encoded("assistant", { toolUse: { toolUseId: "c", name: "make_call", input: args } }),
      encoded("tool", { toolResult: { toolUseId: "c", content: "ok" } }),
      encoded("assistant", { text: "Done" }),
    ]],
    ["gemini", {
      request: {
        contents: [
          { role: "user", parts: [{ text: "Go" }] },
          { role: "model", parts: [{ functionCall: { name: "make_call", args } }] },
          { role: "user", parts: [{ functionResponse: { id: "late", name: "make_call", response: "ok" } }] },
        ],
      },
      response: { candidates: [{ content: { role: "model", parts: [{ text: "Done" }] } }] },
    }],
  ];
  for (const [name, file] of files) {
    const { format, traces: [trace] } = read(file);
    assert.deepEqual([format, trace.input, calls(trace), trace.output], [
      name,
      "Go",
      [["make_call", args, "ok"]],
      "Done",
    ]);
  }
});

Deno.test("a result without a request is a call, and so is a span that only names a tool", () => {
  const result = (id) => ({ role: "tool", name: "make_call", tool_call_id: id, content: id });
  const [trace] = read([USER, { role: "assistant", tool_calls: [asked] }, ...["b", "c", "c"].map(result), DONE]).traces;
  assert.deepEqual(toolsOf(trace).map(({ output }) => output), ["c", "b"]);
  const spans = [span("a", null, [0, 1], chat(["Hi"])), span("b", null, [2, 3], { "tool.name": "pay" })];
  assert.deepEqual(toolsOf(read(spans).traces[0]).map(({ name }) => name), ["pay"]);
});

Deno.test("what tells of a tool and is not understood makes the calls unknown, or is refused", () => {
  for (
    const [file, reason] of [
      [[USER, { role: "tool", tool_call_id: "c", content: "paid" }, DONE], /message 2 holds the result of a call that/],
      [[USER, said({ type: "tool_run", name: "pay" })], /message 2 tells of a tool.*"tool_run"/],
      [[USER, { ...DONE, meta: { tools_used: ["pay"] } }], /message 2 tells of a tool.*"tools_used"/],
      [[USER, { ...DONE, actions: [{ name: "pay", args: {} }] }], /message 2 tells of a tool.*"actions"/],
      [[USER, { type: "event", payload: { tool: "pay" } }, DONE], /message 2 tells of a tool.*"tool"/],
      [{ request: { messages: [USER, DONE] }, response: { reply: { toolName: "pay" } } }, /its response tells of/],
      [
        [span("a", null, [0, 1], { ...chat(["Hi"]), "gen_ai.output.messages": [said({ type: "tool_run" })] })],
        /"tool_run"/,
      ],
    ]
  ) assert.match(soleReply([file], {}).unknown.calls, reason);
  for (
    const [file, reason] of [
      [{ output: "Done", tool_calls: [{ name: "pay" }] }, /not known.*keys output, tool_calls/],
      [{ output: "Done", trace: null, intermediate_steps: [["pay", "ok"]] }, /not known.*intermediate_steps/],
      [{ output: "Done", observations: ["id1"] }, /only ids/],
    ]
  ) assert.throws(() => soleReply([file], {}), reason);
  assert.throws(() => read({ output: "x", trace: [{ type: "Tool", name: "pay" }] }), /step 1 has no "type"/);
});

Deno.test("tools that were only offered, and data that looks like a call, are no reason to refuse", () => {
  const reply = { output: { tool: "hammer" }, tools: [{ type: "function" }], tool_calls: [], sources: [{ id: 1 }] };
  assert.equal(soleReply([reply], {}).output, '{"tool":"hammer"}');
  const found = { role: "tool", tool_call_id: "c", content: [{ tool_name: "other" }] };
  const answer = { role: "assistant", content: '[{"text":"a"}]' };
  const [trace] = read([USER, { role: "assistant", tool_calls: [asked] }, found, answer]).traces;
  assert.deepEqual([toolsOf(trace).length, trace.output], [1, answer.content]);
});

Deno.test("Langfuse observations are spans, and an export that lacks a call is refused", () => {
  const at = (id, type, second, more) => ({
    id,
    type,
    traceId: "t",
    parentObservationId: id === "root" ? null : "root",
    startTime: `2027-01-01T00:00:0${second}Z`,
    ...more,
  });
  const request = { role: "assistant", tool_calls: [asked] };
  const observations = [
    at("root", "SPAN", 0, { usage: { input: 0, output: 0 }, usageDetails: {} }),
    at("b", "GENERATION", 3, { output: { message: '[{"text":"Done"}]' }, usage: { input: 5, output: 1 } }),
    at("a", "GENERATION", 1, {
      input: [USER],
      output: request,
      usageDetails: { input: 4, input_cached_tokens: 6, output: 2, total: 12 },
    }),
    at("x", "TOOL", 2, { name: "make_call", input: args, output: "ok" }),
  ];
  const trace = { id: "t", input: [USER, request], output: "Done" };
  for (const file of [{ ...trace, observations }, { trace, observations }, { data: observations }, observations]) {
    const reply = soleReply([file], {});
    assert.deepEqual([calls({ steps: reply.trace }), reply.output, reply.usage], [[["make_call", args, "ok"]], "Done", {
      input_tokens: 15,
      output_tokens: 3,
    }]);
  }
  assert.throws(() => read({ ...trace, observations: observations.slice(0, 2) }), /"make_call", which no Langfuse/);
});

Deno.test("a figure that one model call lacks has no total", () => {
  const answer = (cost) => ({ ...DONE, usage: { prompt_tokens: 5, completion_tokens: 1, cost } });
  assert.deepEqual(read([USER, answer(1), USER, answer()]).traces[0].usage, { input_tokens: 10, output_tokens: 2 });
  const spans = [span("a", null, [0, 1], chat(["A"])), span("b", null, [2, 3], chat(["B"], [0, 0]))];
  assert.equal(read(spans).traces[0].usage, undefined);
});

Deno.test("the trace command redacts secrets, and tells unknown steps from none", async () => {
  const [key, token] = ["pk_test_0a1b2c3d4e5f6a7b", "tk_test_9z8y7x6w5v4u3t2s"];
  using folder = project({
    "a.json": { output: `${key} ${token}` },
    "b.json": { rows: 1 },
    ".env": `SHOP_TOKEN=${token}\n`,
  });
  folder.env = { PAY_API_KEY: key };
  const { stdout } = await folder.cli("trace", "a.json");
  assert.match(stdout, /a: steps not recorded[^]*\[redacted PAY_API_KEY\] \[redacted SHOP_TOKEN\]/);
  assert.doesNotMatch((await folder.cli("trace", "a.json", "--json")).stdout, /k_test/);
  assert.match((await folder.cli("trace", "b.json")).stderr, /b.json: .*keys rows[^]*help: any trace can be rewritten/);
});
