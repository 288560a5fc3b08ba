import assert from "node:assert/strict";
import { readResult } from "../../traces/call_result.ts";
import { recognise } from "../../traces/recognise.ts";
import { project } from "../support/cli.ts";
import { span, toolsOf } from "../support/spans.ts";
import { tracedFiles } from "../support/traced.ts";

const read = (value) => recognise([JSON.parse(JSON.stringify(value))]).traces[0];
const calls = (trace) => toolsOf(trace).map(({ name, input, output, status }) => [name, input, output, status]);

Deno.test("a result loses its envelope and gains its status", () => {
  const message = { content: "paid", tool_call_id: "c", status: "success" };
  const text = [{ type: "text", text: "paid" }];
  for (
    const [recorded, output, status] of [
      [{ type: "tool", data: message }, "paid", "ok"],
      [JSON.stringify({ lc: 1, type: "constructor", kwargs: { ...message, status: "error" } }), "paid", "error"],
      ["content='it\\'s paid' name='pay' tool_call_id='c'", "it's paid", "ok"],
      [{ content: text, isError: true }, "paid", "error"],
      [text, "paid", "ok"],
      ['{"type": "function_result", "call_id": "c", "result": "paid"}', "paid", "ok"],
      [{ type: "json", value: { error: { code: 1 } } }, { error: { code: 1 } }, "error"],
      [{ type: "execution-denied", reason: "no" }, "no", "rejected"],
    ]
  ) assert.deepEqual(readResult(recorded), { output, status });
  for (
    const [recorded, status] of [
      [undefined, undefined],
      ["Error: no such order", "error"],
      ['{"error": "no such order"}', "error"],
      ["Tool execution was not approved.", "rejected"],
      ['"Error: no such order"', "error"],
      ["No Error here", "ok"],
      ...[null, false, "", {}, []].map((error) => [{ error }, "ok"]),
      [{ type: "text", text: "Hi", author: "Ada" }, "ok"],
      [{ content: "A page", title: "Home" }, "ok"],
    ]
  ) assert.deepEqual(readResult(recorded), { output: recorded, status });
});

Deno.test("a tool span that threw is an error of the call, and not of the run", () => {
  const attributes = { "openinference.span.kind": "TOOL", "tool.name": "pay", "input.value": "{'now': True}" };
  const thrown = {
    status: { code: 2 },
    events: [{ name: "exception", attributes: { "exception.message": "No card" } }],
  };
  const trace = read([span("a", null, [0, 1], attributes, thrown)]);
  assert.deepEqual([calls(trace), trace.error], [[["pay", { now: true }, "No card", "error"]], undefined]);
});

Deno.test("calls that a message holds as JSON text are calls", () => {
  const content = JSON.stringify([{ function: { name: "pay", arguments: '{"n":1}' }, id: "c", type: "function" }]);
  const trace = read([{ role: "assistant", content }, { role: "tool", content: "paid" }]);
  assert.deepEqual(calls(trace), [["pay", { n: 1 }, "paid", "ok"]]);
});

Deno.test("the built-in calls of the Responses API keep their arguments, and an approved call counts once", () => {
  const request = (id) => ({ type: "mcp_approval_request", id, name: id, arguments: "{}" });
  const answer = (id, approve) => ({ type: "mcp_approval_response", approval_request_id: id, approve });
  const trace = read([
    { type: "apply_patch_call", call_id: "1", operation: { path: "a" } },
    { type: "apply_patch_call_output", call_id: "1", status: "failed", output: "conflict" },
    { type: "code_interpreter_call", id: "2", code: "1 + 1", status: "completed" },
    { type: "file_search_call", id: "3", queries: ["q"], status: "completed" },
    request("pay"),
    request("wipe"),
    answer("pay", true),
    answer("wipe", false),
    {
      type: "mcp_call",
      id: "4",
      approval_request_id: "pay",
      name: "pay",
      arguments: "{}",
      output: "paid",
      error: null,
    },
  ]);
  assert.deepEqual(calls(trace), [
    ["apply_patch", { path: "a" }, "conflict", "error"],
    ["code_interpreter", { code: "1 + 1" }, undefined, "ok"],
    ["file_search", { queries: ["q"] }, undefined, "ok"],
    ["wipe", {}, undefined, "rejected"],
    ["pay", {}, "paid", "ok"],
  ]);
});

Deno.test("a changed status is drift, and so is a lost order, but not a new order within a turn", async () => {
  const step = (name, more) => ({ type: "tool", name, input: {}, ...more });
  const reply = (...trace) => ({ output: "Done", trace });
  const pairs = {
    approval: [reply(step("pay", { status: "rejected" })), reply(step("pay", { output: "paid" }))],
    unrecorded: [reply(step("pay")), reply(step("pay", { output: "Error" }))],
    shuffled: [
      reply(step("a", { turn: 1 }), step("b", { turn: 1 })),
      reply(step("b", { turn: 7 }), step("a", { turn: 7 })),
    ],
    merged: [reply(step("a"), step("b")), reply(step("a", { turn: 1 }), step("b", { turn: 1 }))],
  };
  const side = (index) => Object.fromEntries(Object.entries(pairs).map(([id, pair]) => [id, pair[index]]));
  const cases = Object.keys(pairs).map((id) => ({ id, assertions: [{ type: "contains", value: "Done" }] }));
  using folder = project(tracedFiles({ cases, baseline: side(0), candidate: side(1) }));
  const { change, findings } = (await folder.cli("check", "--baseline-target", "baseline", "--json")).json;
  assert.deepEqual(change.drifts.map(({ case_id, tool, kind }) => `${case_id} ${tool} ${kind}`), [
    "approval pay status",
    "merged b order",
  ]);
  assert.ok(findings.some(({ message }) => message === "pay ends in another status"));
});
