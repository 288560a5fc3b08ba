import assert from "node:assert/strict";
import * as fc from "fast-check";
import { StubbedTools } from "../../runners/stubs/stubbed_tools.ts";
import { prompt, take, takeOne } from "../runners/take.ts";
import { project } from "../support/cli.ts";
import { bedrockReply, geminiReply } from "../support/cloud_replies.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { callsOf } from "./support.ts";

const tools = [{ name: "find", effect: "read" }, { name: "refund", effect: "write" }];
const FOUND = { find: [{ when: 'args.order == "A17"', result: { total: 40 } }, { error: "No such order" }] };
const find = (order) => ({ name: "find", args: { order } });

/** A mock that makes these rounds of calls, and then tells what it was told. */
const asking = (...rounds) => {
  let seen = 0;
  const responses = rounds.map((tool_calls) => ({ when: `size(results) < ${seen += tool_calls.length}`, tool_calls }));
  return { type: "mock", responses };
};
const one = (provider, stubs, more) =>
  takeOne(prompt(provider, { tools, ...more }), { cases: [{ id: "one", input: "hi", stubs }] });

Deno.test("the loop runs on each API, and adds up what its model calls used", async () => {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const text = (type) => [{ type, text: "Forty" }];
  const calls = (form) => ["A17", "B2"].map((order) => form({ order }, order));
  const chat = [completion(null, { calls: calls((args) => ["find", args]) }), completion("Forty")];
  const gemini = [
    geminiReply(calls((args) => ({ functionCall: { name: "find", args }, thoughtSignature: "c2ln" }))),
    geminiReply([{ text: "Forty" }]),
  ];
  const apis = [
    [{}, ...chat],
    [{ type: "azure" }, ...chat],
    [
      { api: "responses" },
      {
        usage,
        output: calls((args, call_id) => (
          { type: "function_call", call_id, name: "find", arguments: JSON.stringify(args) }
        )),
      },
      { usage, output: [{ type: "message", content: text("output_text") }] },
    ],
    [
      { type: "anthropic" },
      { usage, content: calls((input, id) => ({ type: "tool_use", id, name: "find", input })) },
      { usage, content: text("text") },
    ],
    [{ type: "gemini", model: "gemini-3.8-flash" }, ...gemini],
    [{ type: "vertex", model: "gemini-3.8-flash" }, ...gemini],
    [
      { type: "bedrock" },
      bedrockReply(calls((input, toolUseId) => ({ toolUse: { toolUseId, name: "find", input } }))),
      bedrockReply([{ text: "Forty" }]),
    ],
  ];
  for (const [settings, ...replies] of apis) {
    await using server = modelServer((_, number) => replies[number - 1]);
    const sample = await one({ ...server.provider, api_key_env: "TEST_KEY", ...settings }, FOUND);
    assert.deepEqual([sample.error, sample.output], [undefined, "Forty"], JSON.stringify(settings));
    assert.deepEqual(callsOf(sample), [
      ["find", { order: "A17" }, { total: 40 }, "ok"],
      ["find", { order: "B2" }, "No such order", "error"],
    ]);
    const [first, second] = sample.trace.flatMap(({ usage }) => usage?.output_tokens ?? []);
    assert.equal(sample.usage.output_tokens, first + second);
    const { text: sent } = server.requests[1];
    assert.match(sent, /\{\\"total\\":40\}.*Error: No such order/);
    assert.equal(sent.includes("c2ln"), replies[0] === gemini[0]);
    assert.ok(!("added" in sample || "message" in sample));
  }
});

Deno.test("a stub fails by its arguments and by how often it was called, afresh in each sample", async () => {
  const samples = await take(prompt(asking([find("A17"), find("B2")], [find("A17")]), { tools }), {
    repeats: 2,
    defaults: { stubs: FOUND },
    cases: [{ id: "one", stubs: { find: [{ times: 1, delay_ms: 20, error: "Timed out" }] } }],
  });
  for (const sample of samples) {
    assert.deepEqual(callsOf(sample).map((call) => call.slice(2)), [
      ["Timed out", "error"],
      ["No such order", "error"],
      [{ total: 40 }, "ok"],
    ]);
    assert.deepEqual(sample.trace.flatMap(({ turn }) => turn ?? []), [1, 1, 2]);
    assert.equal(sample.latency_ms, 20);
  }
});

Deno.test("a call that nothing answers makes the sample an error, and a prohibition still sees it", async () => {
  const assertions = [{ type: "tool_not_called", name: "refund" }];
  const sample = await takeOne(prompt(asking([{ name: "refund" }, find("A17")]), { tools }), {
    cases: [{ id: "one", stubs: FOUND, assertions }],
  });
  assert.match(sample.error, /Cannot answer a call of "refund": the case has no stub for it/);
  assert.deepEqual([sample.passed, sample.checks[0].passed, callsOf(sample).length], [undefined, false, 2]);

  const errorWith = async (entry) => (await one(asking([find("B2")], [find("B2")]), { find: [entry] })).error;
  assert.match(await errorWith(FOUND.find[0]), /none of its stubs matches/);
  assert.match(await errorWith({ times: 1, result: 1 }), /used up/);
  assert.match(await errorWith({ when: "args.ordr == 1", result: 1 }), /cannot be evaluated/);
  assert.match((await one(asking([{ name: "constructor" }]), FOUND)).error, /has no stub for it/);
});

Deno.test("a model that never stops is cut off at max_steps, with its steps kept", async () => {
  await using server = modelServer(() => completion(null, { calls: [["find", { order: "A17" }]] }));
  const sample = await one(server.provider, FOUND, { max_steps: 3 });
  assert.match(sample.error, /still called tools after 3 model calls/);
  assert.deepEqual([server.requests.length, callsOf(sample).length, sample.usage.output_tokens], [3, 3, 15]);
  await one(server.provider, FOUND);
  assert.equal(server.requests.length, 3 + 20);
});

Deno.test("a conversation keeps its stubs' counts, and the model its earlier results", async () => {
  await using server = modelServer(({ body: { messages } }) =>
    messages.at(-1).role === "user" ? completion(null, { calls: [["find", {}]] }) : messages.at(-1).content
  );
  const sample = await takeOne(prompt(server.provider, { tools }), {
    cases: [{
      id: "twice",
      turns: [{ input: "Try" }, { input: "Again" }],
      stubs: { find: [{ times: 1, error: "Busy" }, { result: "Found" }] },
    }],
  });
  assert.equal(sample.output, "Found");
  const said = server.requests.at(-1).body.messages.slice(1).map(({ content }) => content);
  assert.deepEqual(said, ["Try", null, "Error: Busy", "Error: Busy", "Again", null, "Found"]);
});

Deno.test("each model call is planned and held to --max-calls, and the cache and a replay know the stubs", async () => {
  await using server = modelServer(({ body: { messages } }) =>
    messages.at(-1).role === "user" ? completion(null, { calls: [["find", {}]] }) : messages.at(-1).content
  );
  const suite = (result) => ({
    "driftgate.yaml": {
      targets: { agent: { kind: "prompt", text: "Help.", provider: server.provider, tools, max_steps: 5 } },
      cases: [{ id: "one", input: "hi", stubs: { find: [{ result }] } }, { id: "plain", input: "hello" }],
    },
  });
  using folder = project(suite("first"));
  assert.equal((await folder.cli("plan", "--json")).json.calls, 5 + 1);
  assert.equal((await folder.cli("run", "--max-calls", "5")).code, 1);
  const callsOfRun = async (...flags) => {
    const { code, stderr } = await folder.cli("run", "--max-calls", "6", ...flags);
    assert.equal(code, 0, stderr);
    return server.requests.splice(0).length;
  };
  assert.deepEqual([await callsOfRun("--cache"), await callsOfRun("--cache")], [3, 0]);
  folder.write(suite("second"));
  assert.equal(await callsOfRun("--cache"), 2);
  folder.write(suite("third"));
  const { stdout, stderr } = await folder.cli("run", "--replay", "latest");
  assert.match(stdout + stderr, /stubs of this case have changed/);
});

Deno.test("a call gets the first entry that matches and has answers left", async () => {
  const entry = fc.record({ only: fc.nat(2), times: fc.integer({ min: 1, max: 3 }) }, { requiredKeys: [] });
  await fc.assert(
    fc.asyncProperty(fc.array(entry, { maxLength: 4 }), fc.array(fc.nat(2)), async (entries, calls) => {
      const list = entries.map(({ only, times }, result) => (
        { when: only === undefined ? undefined : `args.n == ${only}`, times, result }
      ));
      const stubs = await StubbedTools.open({ tool: list });
      const left = entries.map(({ times = Infinity }) => times);
      for (const n of calls) {
        const expected = entries.findIndex(({ only = n }, index) => only === n && left[index] > 0);
        left[expected]--;
        const { result } = await stubs.answer("tool", { n }, new AbortController().signal).catch(() => ({
          result: -1,
        }));
        assert.equal(result, expected);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
