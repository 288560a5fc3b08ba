import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../../base/model/errors.ts";
import { readTraces, runOfOtlp } from "../../traces/read_traces.ts";
import { recognise } from "../../traces/recognise.ts";
import { project } from "../support/cli.ts";
import { asOtlp, chat, modelsOf, span, tool, toolsOf } from "../support/spans.ts";

const read = (value) => recognise([JSON.parse(JSON.stringify(value))]).traces[0];
const outline = (trace) => trace.steps.map((step) => step.type === "tool" ? step.name : step.type).join(" ");
const calls = (trace) => toolsOf(trace).map(({ name, input, output }) => [name, input, output]);

const SPANS = [
  span("root", null, [0, 50], { "session.id": "s1" }),
  span("a", "root", [1, 10], chat([["find", { q: 1 }, "c1"]])),
  span("b", "root", [11, 20], tool("find", { q: 1 }, "c1")),
  span("c", "root", [21, 40], chat(["Found."])),
];

async function readFile(content) {
  using folder = project({ "t.json": content });
  return await readTraces(folder.path("t.json"));
}

Deno.test("every spelling of a span dump gives the same trace", async () => {
  const ms = (time) => Number(BigInt(time) / 1_000_000n);
  const spellings = [
    (s) => ({
      name: s.name,
      context: { trace_id: "t1", span_id: s.span_id },
      parent_id: s.parent_span_id,
      start_time: new Date(ms(s.start_time)),
      end_time: new Date(ms(s.end_time)),
    }),
    (s) => ({
      traceId: "t1",
      id: s.span_id,
      parentSpanContext: { spanId: s.parent_span_id },
      timestamp: ms(s.start_time) * 1e3,
      duration: (ms(s.end_time) - ms(s.start_time)) * 1e3,
    }),
    (s) => ({
      traceId: "t1",
      spanId: s.span_id,
      parentId: s.parent_span_id,
      startTime: [1750000000, ms(s.start_time) % 1e3 * 1e6],
      endTime: [1750000000, ms(s.end_time) % 1e3 * 1e6],
    }),
    (s) => ({
      trace_id: "t1",
      span_id: s.span_id,
      parent: s.parent_span_id,
      start: ms(s.start_time) / 1e3,
      end: ms(s.end_time) / 1e3,
    }),
  ];
  const layouts = [
    JSON.stringify,
    (spans) => JSON.stringify({ spans }),
    (spans) => "\ufeff" + spans.map((each) => JSON.stringify(each)).join("\r\n\r\n"),
    (spans) => spans.map((each) => JSON.stringify(each, null, 4)).join("\n") + "\n",
  ];
  for (const spell of spellings) {
    const spans = SPANS.map((each) => ({ ...spell(each), attributes: each.attributes })).reverse();
    for (const layout of layouts) assert.deepEqual((await readFile(layout(spans))).traces, [read(SPANS)]);
  }
  assert.equal(outline(read(SPANS)), "user model find model final");
});

Deno.test("neither the order of spans, their batches, nor a repeated export changes a trace", async () => {
  const shuffled = fc.shuffledSubarray([...SPANS, SPANS[1], SPANS[2]], { minLength: 6 });
  await fc.assert(
    fc.property(shuffled, fc.nat(6), (spans, cut) => {
      assert.deepEqual(runOfOtlp([asOtlp(spans.slice(0, cut)), asOtlp(spans.slice(cut))]), read(SPANS));
    }),
    { seed: 1 },
  );
  assert.equal(runOfOtlp([asOtlp([SPANS[0]])]), undefined);
});

Deno.test("a call that two instrumentations record counts once; equal calls side by side all count", () => {
  const by = (name) => ({ scope: { name } });
  const pair = (second, scope) =>
    read([span("a", null, [0, 100], chat(["yes"]), by("one")), span("b", null, [1, 99], second, by(scope))]);
  assert.equal(modelsOf(pair(chat(["yes"]), "two")).length, 1);
  assert.equal(modelsOf(pair(chat(undefined), "two")).length, 1);
  assert.equal(modelsOf(pair(chat(["yes"]), "one")).length, 2);
  assert.equal(modelsOf(pair({ ...chat(["yes"]), "gen_ai.request.model": "other" }, "two")).length, 2);
});

Deno.test("an agent inside a tool inside a model's span makes calls of its own", () => {
  const trace = read([
    span("a", null, [0, 50], chat([["ask", {}, "c1"]], [100, 1])),
    span("b", "a", [10, 40], tool("ask", {}, "c1")),
    span("b2", "b", [11, 39], tool("ask")),
    span("c", "b2", [12, 30], chat(["inner"], [5, 1])),
    span("d", null, [51, 60], chat(["outer"], [200, 1])),
  ]);
  assert.deepEqual([outline(trace), trace.output, trace.usage.input_tokens], [
    "user model ask model model final",
    "outer",
    305,
  ]);
});

Deno.test("a total that only the agent's span gives is kept", () => {
  const agent = { ...chat(undefined, [30, 4]), "gen_ai.operation.name": "invoke_agent" };
  const bare = { "gen_ai.operation.name": "chat" };
  const trace = read([span("r", null, [0, 9], agent), span("a", "r", [1, 2], bare), span("b", "r", [3, 4], bare)]);
  assert.deepEqual([modelsOf(trace).length, trace.usage, trace.output], [
    2,
    { input_tokens: 30, output_tokens: 4 },
    undefined,
  ]);
});

Deno.test("a requested tool without a span is kept beside those with one, with its result from the next prompt", () => {
  const answered = [{ role: "tool", parts: [{ type: "tool_call_response", id: "c2", response: "gone" }] }];
  const trace = read([
    span("a", null, [0, 5], chat([["find", {}, "c1"], ["delete", { id: 7 }, "c2"]])),
    span("b", null, [6, 7], tool("find")),
    span("c", null, [8, 9], { ...chat(["Done"]), "gen_ai.input.messages": JSON.stringify(answered) }),
  ]);
  assert.deepEqual(calls(trace), [["find", {}, undefined], ["delete", { id: 7 }, "gone"]]);
});

Deno.test("each vocabulary gives the same call", () => {
  const event = (name, attributes) => ({ name, attributes });
  const [args, tokens] = ['{"q":1}', { "gen_ai.usage.input_tokens": "10", "gen_ai.usage.output_tokens": 2 }];
  const vocabularies = [
    [{
      "ai.operationId": "ai.streamText.doStream",
      "ai.usage.inputTokens": 10,
      "ai.usage.outputTokens": 2,
      "ai.response.text": "Hi",
      "ai.response.toolCalls": JSON.stringify([{ toolCallId: "c", toolName: "find", args }]),
    }],
    [{
      ...tokens,
      "gen_ai.completion.0.content": "Hi",
      "gen_ai.completion.0.tool_calls.0.name": "find",
      "gen_ai.completion.0.tool_calls.0.arguments": args,
    }],
    [{
      openinference: { span: { kind: "LLM" } },
      llm: {
        token_count: { prompt: 10, completion: 2 },
        output_messages: [{
          message: {
            role: "assistant",
            content: "Hi",
            tool_calls: [{ tool_call: { function: { name: "find", arguments: args } } }],
          },
        }],
      },
    }],
    [tokens, [
      event("gen_ai.choice", {
        message: JSON.stringify([{ text: "Hi" }, { toolUse: { toolUseId: "c", name: "find", input: { q: 1 } } }]),
      }),
    ]],
    [tokens, [
      event("gen_ai.choice", {
        "gen_ai.event.content": JSON.stringify({
          message: { content: "Hi", tool_calls: [{ function: { name: "find", arguments: args } }] },
        }),
      }),
    ]],
  ];
  for (const [attributes, events] of vocabularies) {
    const trace = read([span("a", null, [0, 1], attributes, { events })]);
    assert.deepEqual([trace.output, trace.usage, calls(trace)], ["Hi", { input_tokens: 10, output_tokens: 2 }, [[
      "find",
      { q: 1 },
      undefined,
    ]]]);
  }
});

Deno.test("indexes are sorted as numbers", () => {
  const parts = [10, 2, 9].map((n) => [`llm.output_messages.0.message.contents.${n}.message_content.text`, `${n} `]);
  const attributes = { "openinference.span.kind": "LLM", ...Object.fromEntries(parts) };
  assert.equal(read([span("a", null, [0, 1], attributes)]).output, "2 9 10 ");
});

const USER = { role: "user", content: "Go" };
const TRANSCRIPTS = [
  [
    USER,
    { role: "assistant", content: null, tool_calls: [{ id: "", function: { name: "find", arguments: '{"q":1}' } }] },
    { role: "tool", tool_call_id: "", content: "ok" },
    { role: "assistant", refusal: "Done" },
  ],
  {
    input: [USER, { type: "reasoning", summary: [] }, {
      type: "function_call",
      id: "x",
      call_id: "c",
      name: "find",
      arguments: '{"q":1}',
    }, { type: "function_call_output", call_id: "c", output: "ok" }],
    output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] }],
  },
  {
    messages: [USER, { role: "assistant", content: [{ type: "tool_use", id: "c", name: "find", input: { q: 1 } }] }, {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: "c", content: "ok" }],
    }, { role: "assistant", content: [{ type: "thinking", thinking: "Hm" }, { type: "text", text: "Done" }] }],
  },
  {
    contents: [
      { role: "user", parts: [{ text: "Go" }] },
      { role: "model", parts: [{ functionCall: { name: "find", args: { q: 1 } } }] },
      { role: "user", parts: [{ functionResponse: { name: "find", response: "ok" } }] },
      { role: "model", parts: [{ text: "Hm", thought: true }, { text: "Done" }] },
    ],
  },
  [
    { type: "human", data: { content: "Go" } },
    { type: "ai", data: { content: "", tool_calls: [{ id: "c", name: "find", args: { q: 1 } }] } },
    { type: "tool", data: { tool_call_id: "c", content: "ok" } },
    { type: "ai", data: { content: "Done" } },
  ],
  {
    request: {
      messages: [USER, { role: "Assistant", function_call: { name: "find", arguments: '{"q":1}' } }, {
        role: "function",
        name: "find",
        content: "ok",
      }],
    },
    response: { choices: [{ message: { role: "assistant", content: "Done" } }] },
  },
];

Deno.test("each vendor's messages give the same trace", () => {
  for (const trace of TRANSCRIPTS.map(read)) {
    assert.deepEqual([trace.input, outline(trace), calls(trace), trace.output], ["Go", "user model find model final", [[
      "find",
      { q: 1 },
      "ok",
    ]], "Done"]);
  }
});

Deno.test("a result goes to the latest unanswered call of its id", () => {
  const call = (...names) => ({ role: "assistant", tool_calls: names.map((name) => ({ id: "c", name })) });
  const result = (content) => ({ role: "tool", tool_call_id: "c", content });
  const trace = read([USER, call("lost"), call("a", "b"), result("1"), result("2")]);
  assert.deepEqual(toolsOf(trace).map((step) => step.output), [undefined, "1", "2"]);
});

Deno.test("Anthropic's cached tokens are on top of the input", () => {
  const usage = { input_tokens: 3, cache_read_input_tokens: 100, cache_creation_input_tokens: 10, output_tokens: 5 };
  assert.deepEqual(read({ type: "message", role: "assistant", content: "Hi", usage }).usage, {
    input_tokens: 113,
    output_tokens: 5,
  });
});

Deno.test("a file that is not understood says why, and never becomes an empty trace", async () => {
  const deep = "[".repeat(50_000) + "]".repeat(50_000);
  const whole = JSON.stringify(asOtlp(SPANS));
  for (
    const [content, reason] of [
      [" \n", /empty/],
      ["[]", /not known; looked for spans/],
      [{ rows: [1] }, /not known; looked for spans/],
      [{ resourceSpans: [] }, /0 spans and no call/],
      [[SPANS[0]], /1 span and no call/],
      [[...SPANS, { note: 1 }], /record 5 holds no spans/],
      [[USER], /no message of the assistant/],
      [[USER, { role: "robot", tool_calls: [] }], /message 2 has the unknown role "robot"/],
      [[{ type: "tool", name: "find" }], /do not end in a "final" step/],
      [whole.slice(0, -9), /t.json:1: .* stops halfway/],
      [`${whole}\n\n${whole.slice(0, 99)}`, /t.json:3: .* stops halfway/],
      [`${whole}\n{oops}\n`, /t.json:2: .* not valid JSON/],
      [whole + whole, /t.json:1: .* not valid JSON/],
      [deep, /deeper than 100/],
      [[span("a", null, [0, 1], { ...tool("t"), "gen_ai.tool.call.arguments": deep })], /deeper than 100/],
      [[...SPANS, span("x", "y", [0, 1]), span("y", "x", [0, 1])], /span "x" in trace "t1" form a cycle/],
      [[span("x", "x", [0, 1], chat(["Hi"]))], /form a cycle/],
    ]
  ) {
    await assert.rejects(
      readFile(content),
      (error) => error instanceof InputError && Boolean(assert.match(error.message, reason) ?? true),
    );
  }
});

Deno.test("spans nested 20,000 deep are read", () => {
  const chain = Array.from(
    { length: 20_000 },
    (_, i) => span(`s${i}`, `s${i - 1}`, [i, 1e5 - i], i % 2 ? tool(`t${i}`) : chat(["Hi"])),
  );
  assert.equal(read(chain).steps.length, 20_002);
});

Deno.test("a damaged trace is read or refused, and breaks no reader", async () => {
  const jaeger = {
    data: [{
      processes: { p: { tags: [] } },
      spans: [{
        traceID: "t",
        spanID: "a",
        operationName: "x",
        references: [],
        startTime: 1,
        duration: 1,
        logs: [{ fields: [] }],
        tags: Object.entries(chat(["Hi"])).map(([key, value]) => ({ key, value })),
      }],
    }],
  };
  const seeds = [
    SPANS,
    asOtlp(SPANS),
    jaeger,
    ...TRANSCRIPTS,
    { simulations: [{ task_id: "1", messages: TRANSCRIPTS[0] }] },
    { history: TRANSCRIPTS[0], trajectory: [], info: {} },
    { output: "Hi", trace: TRANSCRIPTS[0] },
  ];
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("__proto__", "constructor", "[null]", "1e999", 1e308, [null], [[]], {}, ""),
  );
  let seen = 0;
  const damaged = (seed, place, value) => {
    let visited = 0;
    const size = JSON.stringify(seed).split(/[,[{]/).length;
    return JSON.parse(JSON.stringify(seed, (_, member) => visited++ === place % size ? value : member));
  };
  await fc.assert(
    fc.property(
      fc.constantFrom(...seeds),
      fc.array(fc.tuple(fc.nat(), odd), { minLength: 1, maxLength: 3 }),
      (seed, edits) => {
        let traces;
        try {
          traces = recognise([edits.reduce((value, [place, put]) => damaged(value, place, put), seed)]).traces;
        } catch (error) {
          return assert.equal(error.constructor, Error, error.stack);
        }
        seen += traces.length;
        for (const { id, output = "", usage = {} } of traces) {
          assert.deepEqual([typeof id, typeof output], ["string", "string"]);
          assert.ok(Object.values(usage).every((figure) => figure >= 0));
        }
      },
    ),
    { seed: 6, numRuns: 3000 },
  );
  assert.ok(seen > 300, "refusing every file would satisfy the property");
});

Deno.test("the trace command prints a tree that a terminal does not obey", async () => {
  const spans = [...SPANS.slice(0, 3), span("c", "root", [21, 40], chat(["\x1b[2JFound."]))];
  using folder = project({ "t.json": asOtlp([...spans, { ...SPANS[3], trace_id: "t2" }]) });
  const { stdout } = await folder.cli("trace", "t.json", "--id", "t1");
  assert.match(
    stdout,
    /t1: 2 model calls, 1 tool call, 20 tokens in, 4 out\n├─ input Hello\n.*\n│ {2}├─ tool find\(\{"q":1\}\)\n/,
  );
  assert.match(
    stdout,
    /└─ output \\u001b\[2JFound.\nunknown results: the result of a call of "find" was not recorded\n$/,
  );
});

Deno.test("tools that only the agent's span tells of are kept", () => {
  const agent = { ...chat([["delete", {}], "Done"], [0, 0]), "gen_ai.operation.name": "invoke_agent" };
  assert.equal(outline(read([span("r", null, [0, 9], agent)])), "user delete final");
});

Deno.test("a response that is logged block by block counts once", () => {
  const line = (block, output_tokens) => ({
    type: "assistant",
    message: { id: "m1", role: "assistant", content: [block], usage: { input_tokens: 9, output_tokens } },
  });
  const trace = read([line({ type: "text", text: "Hi" }, 1), line({ type: "tool_use", name: "find" }, 5)]);
  assert.deepEqual([outline(trace), trace.usage], ["model find final", { input_tokens: 9, output_tokens: 5 }]);
});
