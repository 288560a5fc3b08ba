import assert from "node:assert/strict";
import { compileAssertion } from "../../assertions/compile.ts";
import { parseExact } from "../../base/model/json.ts";
import { recognise, soleReply } from "../../traces/recognise.ts";
import { project } from "../support/cli.ts";
import { chat, span, tool, toolsOf } from "../support/spans.ts";

const read = (value) => recognise([JSON.parse(JSON.stringify(value))]).traces[0];
const unknownIn = (value) => Object.keys(read(value).unknown ?? {}).sort().join(" ");
const silent = (finish, more) => ({ ...chat(undefined), "gen_ai.response.finish_reasons": finish, ...more });
const bare = (name) => ({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name });
const agent = (more) => ({ "gen_ai.operation.name": "invoke_agent", ...more });

Deno.test("a model call without content leaves the calls known only if something accounts for it", () => {
  const last = span("z", null, [8, 9], silent(["stop"]));
  const first = (attributes) => span("a", null, [0, 1], attributes);
  assert.equal(unknownIn([first(silent(["tool_calls"])), last]), "calls output");
  assert.equal(unknownIn([first(silent(undefined)), last]), "calls output");
  assert.equal(unknownIn([first(silent(["stop"], { "gen_ai.provider.name": "gcp.gemini" }))]), "calls output");
  assert.equal(unknownIn([first(silent(["stop"])), last]), "output");
  const ran = [span("b", null, [2, 3], bare("find")), span("c", null, [4, 5], bare("pay"))];
  assert.equal(unknownIn([first(silent(["tool_calls"])), ...ran, last]), "arguments output results");
  assert.deepEqual(toolsOf(read([first(silent(["tool_calls"])), ...ran, last])).map(({ turn }) => turn), [1, 1]);
});

Deno.test("a missing parent, an unfinished run and a total above the calls' each make the calls unknown", () => {
  const answer = (parent, more) => span("a", parent, [1, 2], chat(["Hi"]), more);
  assert.equal(unknownIn([answer("lost")]), "calls usage");
  assert.equal(unknownIn([answer("remote", { flags: 0x301 })]), "");
  assert.equal(unknownIn([span("r", "elsewhere", [0, 9], agent()), answer("r")]), "");
  assert.equal(unknownIn([span("r", null, [0, 9], agent(), { end_time: null }), answer("r")]), "calls usage");
  const total = (input, output) => agent({ "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output });
  assert.equal(unknownIn([span("r", null, [0, 9], total(30, 6)), answer("r")]), "calls");
  assert.equal(unknownIn([span("r", null, [0, 9], total(10, 2)), answer("r")]), "");
});

Deno.test("a call that only a later prompt shows is a call, but one from before the user spoke is not", () => {
  const asked = (name) => [
    { role: "assistant", parts: [{ type: "tool_call", id: name, name, arguments: { n: 1 } }] },
    { role: "tool", parts: [{ type: "tool_call_response", id: name, response: "done" }] },
  ];
  const prompt = JSON.stringify([...asked("example"), { role: "user", content: "Go" }, ...asked("pay")]);
  const trace = read([span("a", null, [0, 1], { ...chat(["Paid"]), "gen_ai.input.messages": prompt })]);
  assert.deepEqual(trace.steps.map(({ type, name }) => name ?? type), ["user", "pay", "model", "final"]);
  assert.deepEqual([trace.steps[1].input, trace.steps[1].output, trace.usage], [{ n: 1 }, "done", undefined]);
});

Deno.test("a request whose span is lost is not taken for another call of the same tool", () => {
  const spans = [
    span("a", null, [0, 1], chat([["pay", { n: 7 }, "1"]])),
    span("b", null, [4, 5], tool("pay", { n: 8 }, "2")),
  ];
  assert.deepEqual(toolsOf(read(spans)).map(({ input }) => input.n), [7, 8]);
});

Deno.test("a model call that failed and was tried again is no crash", () => {
  const failed = span("a", null, [0, 1], { "gen_ai.operation.name": "chat" }, {
    status: { code: "STATUS_CODE_ERROR" },
  });
  const { error, unknown, output, usage } = read([failed, span("b", null, [2, 3], chat(["Hi"]))]);
  assert.deepEqual([error, unknown, output, usage.input_tokens], [undefined, undefined, "Hi", 10]);
  assert.match(read([failed]).error, /status is an error/);
});

Deno.test("one page of a listing is refused, and all its pages are read", () => {
  const row = (id, parentObservationId, type) => ({
    id,
    parentObservationId,
    type,
    traceId: "t",
    startTime: "2027-01-01T00:00:00Z",
    output: "Hi",
  });
  const [root, child] = [row("r", null, "SPAN"), row("g", "r", "GENERATION")];
  assert.throws(() => read({ data: [root, child], meta: { cursor: "abc" } }), /ends in a cursor/);
  assert.throws(() => read({ data: [root, child], meta: { page: 1, totalItems: 3 } }), /2 of 3 rows/);
  assert.throws(() => read({ data: [child], meta: {} }), /parent of "g" is missing/);
  assert.equal(read([{ data: [child], meta: { cursor: "abc" } }, { data: [root], meta: {} }]).output, "Hi");
});

Deno.test("a sign of a call among an agent's own steps must be accounted for by a tool step", () => {
  const pay = { type: "tool", name: "pay", input: {} };
  const asks = { tool_calls: [{ id: "1", function: { name: "pay", arguments: "{}" } }] };
  const inText = '<tool_call>\n{"name": "pay", "arguments": {}}</tool_call>';
  const replies = (...steps) => [
    { output: "Done", trace: [{ type: "model", ...asks }, ...steps] },
    { output: "Done", trace: [{ type: "model", output: asks }, ...steps] },
    { output: "Done", trace: steps, ...asks },
    { output: "Done", trace: steps, actions: [{ action: "pay", action_input: "7" }] },
  ];
  const textual = [
    { output: inText, trace: [] },
    [{ role: "assistant", content: inText }],
    [{ role: "assistant", content: "Done", actions: [{ action: "pay", action_input: { n: 1 } }] }],
    { choices: [{ finish_reason: "tool_calls", message: { role: "assistant", content: "" } }] },
    [{ role: "assistant", tool_calls: [{ id: "1", function: { arguments: "{}" } }] }],
    { output: "Done", trace: [{ type: "tool_call", tool: "pay" }] },
  ];
  for (const file of [...replies(), ...replies({ ...pay, name: "find" }), ...textual]) {
    assert.ok(soleReply([file], {}).unknown?.calls, JSON.stringify(file));
  }
  const mention = { output: "Wrap it in `<tool_call>` tags.", trace: [] };
  for (const file of [...replies(pay), mention]) assert.equal(soleReply([file], {}).unknown, undefined);
});

async function verdict(spec, reply) {
  const assertion = await compileAssertion(spec);
  try {
    return (await assertion.grade({ output: "", ...reply }, { tools: [{ name: "pay" }] })).passed;
  } catch (error) {
    assert.match(error.message, /cannot be known/);
    return "unknown";
  }
}

Deno.test("an assertion gives a verdict only where what is unknown could not overturn it", async () => {
  const trace = [{ type: "tool", name: "pay", input: { n: 1 } }];
  const lacksCalls = { trace, unknown: { calls: "why" } };
  const lacksArguments = { trace: [...trace, { type: "tool", name: "mail" }], unknown: { arguments: "why" } };
  for (
    const [spec, reply, expected] of [
      [{ type: "tool_not_called", name: "pay" }, lacksCalls, false],
      [{ type: "tool_not_called", name: "mail" }, lacksCalls, "unknown"],
      [{ type: "not_tool_called", name: "mail" }, lacksCalls, "unknown"],
      [{ type: "tool_called", name: "pay" }, lacksCalls, true],
      [{ type: "tool_called", name: "pay", max_times: 1 }, lacksCalls, "unknown"],
      [{ type: "tool_args_match", name: "pay", args: { n: 1 } }, lacksCalls, true],
      [{ type: "tool_args_match", name: "pay", args: { n: 1 }, match: "all" }, lacksCalls, "unknown"],
      [{ type: "no_undeclared_tools" }, lacksCalls, "unknown"],
      [{ type: "max_steps", value: 5 }, lacksCalls, "unknown"],
      [{ type: "max_steps", value: 0 }, lacksCalls, false],
      [{ type: "not_tool_order", names: ["pay", "mail"] }, lacksCalls, "unknown"],
      [{ type: "tool_not_called", name: "mail", args: { to: "all" } }, lacksArguments, "unknown"],
      [{ type: "tool_not_called", name: "pay", args: { n: 2 } }, lacksArguments, true],
      [{ type: "tool_not_called", name: "wipe" }, lacksArguments, true],
    ]
  ) assert.equal(await verdict(spec, reply), expected, JSON.stringify(spec));
});

Deno.test("calls of one turn stand in the model's order, and neither comes after the other", async () => {
  const spans = (parts) => [
    span("a", null, [0, 1], chat(parts)),
    span("b", null, [2, 3], tool("pay", {}, "2")),
    span("c", null, [2, 9], tool("verify", {}, "1")),
  ];
  const together = read(spans([["verify", {}, "1"], ["pay", {}, "2"]]));
  assert.deepEqual(toolsOf(together).map(({ name, turn }) => [name, turn]), [["verify", 1], ["pay", 1]]);
  const order = { type: "tool_order", names: ["verify", "pay"] };
  assert.equal(await verdict(order, { trace: together.steps }), false);
  assert.equal(await verdict(order, { trace: together.steps.map((step) => ({ ...step, turn: undefined })) }), true);
  assert.deepEqual(toolsOf(read(spans([]).slice(1))).map(({ turn }) => turn), [1, 1]);
  assert.equal(await verdict({ type: "max_steps", value: 1 }, { trace: [{ type: "user" }, { type: "final" }] }), true);
});

Deno.test("a long integer is exact in a schema's and a script's eyes too", async () => {
  const reply = { trace: [{ type: "tool", name: "pay", input: parseExact('{"id": 1290000000000000002}') }] };
  const schema = (id) => ({ type: "tool_args_match", name: "pay", schema: { properties: { id } } });
  assert.equal(await verdict(schema({ type: "integer", minimum: 5 }), reply), true);
  assert.equal(await verdict(schema({ type: "string" }), reply), false);
  await assert.rejects(verdict(schema({ const: 1290000000000000001 }), reply), /cannot tell integers this long apart/);
  const rounded = { name: "pay", args: { id: 1290000000000000001 } };
  assert.equal(await verdict({ type: "tool_not_called", ...rounded }, reply), false);
  await assert.rejects(verdict({ type: "tool_called", ...rounded }, reply), /write it in quotes/);
  const script = { type: "javascript", value: "context.steps[0].input.id === 1290000000000000002n" };
  assert.equal(await verdict(script, reply), true);
});

Deno.test("a prompt's call whose arguments a token limit cut cannot pass a prohibition on them", async () => {
  const tool_calls = [{ id: "1", function: { name: "pay", arguments: '{"all": true, "note": "a' } }];
  const choices = [{ finish_reason: "length", message: { role: "assistant", tool_calls } }];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => Response.json({ choices }));
  using folder = project({
    "driftgate.yaml": {
      project: "p",
      provider: { type: "openai-compatible", model: "m", base_url: `http://127.0.0.1:${server.addr.port}` },
      targets: { candidate: { kind: "prompt", text: "Pay", tools: ["pay"] } },
      cases: [{ id: "a", input: "Go", assertions: [{ type: "tool_not_called", name: "pay", args: { all: true } }] }],
    },
  });
  assert.match((await folder.cli("run")).stdout, /arguments cannot be known/);
});

Deno.test("the trace command says what is unknown, and why", async () => {
  using folder = project({ "t.json": [span("a", null, [0, 1], silent(["tool_calls"]))] });
  assert.match((await folder.cli("trace", "t.json")).stdout, /^unknown calls: model call 1 stopped to call tools/m);
});
