import assert from "node:assert/strict";
import { recognise } from "../../traces/recognise.ts";
import { project } from "../support/cli.ts";
import { toolsOf } from "../support/spans.ts";

const readAll = (...values) => recognise(JSON.parse(JSON.stringify(values))).traces;
const read = (...values) => readAll(...values)[0];
const outline = ({ steps }) =>
  steps.map(({ type, name, turn, status }) => type === "tool" ? `${name}#${turn}:${status}` : type).join(" ");

Deno.test("a Codex rollout gives plain results, statuses and each call's tokens once", () => {
  const item = (payload) => ({ type: "response_item", payload });
  const say = (role, text) => item({ type: "message", role, content: [{ type: "input_text", text }] });
  const call = (name) => item({ type: "function_call", name, call_id: name, arguments: "{}" });
  const result = (call_id, output) => item({ type: "function_call_output", call_id, output });
  const usage = { input_tokens: 9, output_tokens: 1 };
  const tokens = (total_tokens) => ({
    type: "event_msg",
    payload: { type: "token_count", info: { total_token_usage: { total_tokens }, last_token_usage: usage } },
  });
  const start = [
    { type: "session_meta", payload: { id: "s" } },
    say("user", "<environment_context>"),
    say("user", "Go"),
  ];
  const lines = [
    ...start,
    ...["a", "b", "c"].map(call),
    tokens(10),
    result("a", "Wall time: 0 seconds\nProcess exited with code 0\nOutput:\nhi"),
    result("b", '{"output":"no","metadata":{"exit_code":2}}'),
    result("c", "exec command rejected by user"),
    tokens(10),
    say("assistant", "Done"),
    tokens(20),
  ];
  const trace = read(...lines);
  assert.equal(outline(trace), "user model a#1:ok b#1:error c#1:rejected model final");
  assert.deepEqual([trace.input, toolsOf(trace)[0].output, toolsOf(trace)[1].output], ["Go", "hi", "no"]);
  assert.deepEqual([trace.usage, trace.unknown], [{ input_tokens: 18, output_tokens: 2 }, undefined]);
  assert.equal(readAll(...lines, ...lines).length, 2);
  assert.equal(read(...start, call("a")).output, undefined);
  assert.match(read(...start, call("spawn_agent")).unknown.calls, /sub-agent/);
});

Deno.test("a Gemini CLI log keeps the last form of each message, and calls that were rewound", () => {
  const call = (name, status) => ({ id: name, name, args: {}, status });
  const trace = read(
    { sessionId: "s", projectHash: "p" },
    { id: "1", type: "user", content: [{ text: "Go" }] },
    { id: "2", type: "gemini", content: "" },
    { id: "2", type: "gemini", content: "", toolCalls: [call("a", "success"), call("b", "cancelled")] },
    { $rewindTo: "2" },
    { id: "3", type: "error", content: "Quota exceeded" },
  );
  assert.deepEqual([outline(trace), trace.error], ["user model a#1:ok b#1:rejected", "Quota exceeded"]);
});

Deno.test("ADK's events leave out its own request for a confirmation, and keep the refusal", () => {
  const event = (author, role, part, more) => ({
    author,
    invocationId: "i",
    content: { role, parts: [part] },
    ...more,
  });
  const answer = (author, id, name, response) => event(author, "user", { functionResponse: { id, name, response } });
  const trace = read([
    event("user", "user", { text: "Go" }),
    event("desk", "model", { functionCall: { id: "1", name: "wipe" } }),
    event("desk", "model", { functionCall: { id: "2", name: "adk_request_confirmation", args: {} } }),
    answer("desk", "1", "wipe", { error: "This tool call requires confirmation, please approve or reject." }),
    answer("user", "2", "adk_request_confirmation", { confirmed: false }),
    answer("desk", "1", "wipe", { error: "This tool call is rejected." }),
    event("desk", "model", { text: "No" }, { partial: true }),
    event("desk", "model", { text: "Not wiped" }),
  ]);
  assert.deepEqual([outline(trace), trace.output], ["user model wipe#1:rejected model final", "Not wiped"]);
});

Deno.test("an Inspect log has a sub-agent's calls and not a scorer's, and each sample is a record", async () => {
  const said = (id, content, name) => ({
    id,
    role: "assistant",
    content,
    tool_calls: name && [{ id: name, function: name, arguments: { note: "attachment://n" } }],
  });
  const usage = { input_tokens: 10, output_tokens: 2, input_tokens_cache_read: 5, total_tokens: 17 };
  const model = (message, span_id) => ({ event: "model", span_id, output: { choices: [{ message }], usage } });
  const [asks, answers] = [said("1", "", "delegate"), said("4", "Done")];
  const sample = {
    id: "refund",
    epoch: 1,
    target: "",
    messages: [{ role: "user", content: "Go" }, asks, { ...answers, id: "rewritten" }],
    output: { choices: [{ message: answers }] },
    scores: { match: { value: "C" } },
    attachments: { n: "long text" },
    events: [
      model(asks),
      { event: "tool", id: "delegate", function: "delegate", result: "ok" },
      model(said("2", "", "wipe")),
      { event: "tool", id: "wipe", function: "wipe", error: { type: "approval", message: "No" } },
      model(answers),
      { event: "span_begin", id: "s", type: "scorers" },
      model(said("5", "", "grade"), "s"),
    ],
  };
  const log = { eval: { task: "t" }, samples: [sample, { ...sample, epoch: 2, error: { message: "Boom" } }] };
  const [first, second] = readAll(log);
  assert.equal(outline(first), "user model delegate#1:ok model wipe#2:rejected model final");
  assert.deepEqual([first.usage.input_tokens, toolsOf(first)[1].input], [45, { note: "long text" }]);
  assert.deepEqual([second.id, second.error], ["refund#2", "Boom"]);
  const records = { case: "record.attributes.id", passed: 'record.attributes.scores.match.value == "C"' };
  const suite = { project: "p", targets: { candidate: { kind: "trace", file: "log.json", records } } };
  using folder = project({ "log.json": log, "driftgate.yaml": suite });
  await folder.cli("run");
  const [{ passed, errors }] = (await folder.cli("list", "--json")).json.runs;
  assert.deepEqual([passed, errors], [1, 1]);
});

Deno.test("an ATIF trajectory holds its embedded sub-agents, and says when a part is in another file", () => {
  const acts = (name, result) => ({
    source: "agent",
    message: "",
    tool_calls: [{ tool_call_id: name, function_name: name, arguments: {} }],
    observation: { results: [{ content: "ok", ...result }] },
    metrics: { prompt_tokens: 5, completion_tokens: 1 },
  });
  const user = { source: "user", message: [{ type: "text", text: "Go" }] };
  const trajectory = (reference, more) => ({
    schema_version: "ATIF-v1.7",
    agent: { name: "desk", version: "1", model_name: "m" },
    steps: [
      user,
      acts("delegate", { source_call_id: "delegate", subagent_trajectory_ref: [reference] }),
      { source: "agent", message: "Done", metrics: { prompt_tokens: 5, completion_tokens: 1 } },
    ],
    ...more,
  });
  const embedded = { subagent_trajectories: [{ trajectory_id: "sub", steps: [user, acts("pay")] }] };
  const trace = read(trajectory({ trajectory_id: "sub" }, embedded));
  assert.equal(outline(trace), "user model delegate#1:ok model pay#2:ok model final");
  assert.deepEqual([trace.output, trace.usage.input_tokens, trace.unknown], ["Done", 15, undefined]);
  assert.match(read(trajectory({ trajectory_path: "sub.json" })).unknown.calls, /sub-agent/);
  const continued = read(trajectory({ trajectory_id: "sub" }, { ...embedded, continued_trajectory_ref: "2.json" }));
  assert.deepEqual(Object.keys(continued.unknown), ["calls", "output"]);
});

Deno.test("LangSmith's runs may be nested, and a top run's messages or list of children tell what is missing", () => {
  const asks = (name) => [
    { type: "ai", content: "", tool_calls: [{ id: name, name, args: { n: 1 } }] },
    { type: "tool", content: "ok", tool_call_id: name },
  ];
  const messages = [{ type: "human", content: "Go" }, ...asks("find"), ...asks("pay"), { type: "ai", content: "Done" }];
  const times = (second) => ({
    start_time: `2027-01-01T00:00:0${second}`,
    end_time: `2027-01-01T00:00:0${second + 1}`,
  });
  const root = { id: "r", run_type: "chain", ...times(0), inputs: { messages: [messages[0]] }, outputs: { messages } };
  const tool = (name, second) => ({ id: name, name, run_type: "tool", ...times(second), inputs: { n: 1 } });
  const nested = read({ ...root, child_runs: [tool("find", 1), { ...tool("pay", 3), error: "No card" }] });
  assert.deepEqual([outline(nested), nested.output], ["user find#1:ok pay#2:error final", "Done"]);
  assert.equal(outline(read(root)), "user find#1:ok pay#2:ok final");
  assert.match(read({ ...root, child_run_ids: ["lost"] }).unknown.calls, /lacks some of what ran/);
  assert.throws(() => read({ runs: [root], cursors: { next: "abc" } }), /ends in a cursor/);
});

Deno.test("an Inspect archive is refused with the command that unpacks it", async () => {
  using folder = project({ "run.eval": new Uint8Array([0x50, 0x4b, 3, 4, 0xff, 0xfe]) });
  const { code, stderr } = await folder.cli("trace", "run.eval");
  assert.equal(code, 2);
  assert.match(stderr, /inspect log dump/);
});
