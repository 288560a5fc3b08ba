import assert from "node:assert/strict";
import { newShared } from "../../runners/environment.ts";
import { openModel } from "../../runners/providers/open_model.ts";
import { modelServer } from "../support/model_server.ts";
import { KEY } from "./take.ts";

const user = { role: "user", content: "hi" };
const callTo = (id, order) => ({ id, type: "function", function: { name: "find", arguments: `{"order":"${order}"}` } });

async function ask(provider, messages) {
  const model = await openModel(provider, { ...newShared(), dir: ".", variables: { TEST_KEY: KEY } });
  return await model.ask({ messages, variables: {} }, new AbortController().signal);
}

/** The body of the request that follows `response`, once each call has a result. */
async function secondRequest(settings, response, history = [user]) {
  await using server = modelServer(() => response);
  const provider = { ...server.provider, api_key_env: "TEST_KEY", ...settings };
  const { message } = JSON.parse(JSON.stringify(await ask(provider, history)));
  const results = message.tool_calls.map(({ id }, i) => (
    { role: "tool", tool_call_id: id, ...i === 0 ? { content: { total: 40 } } : { content: "No", is_error: true } }
  ));
  await ask(provider, [...history, message, ...results]);
  return server.requests[1].body;
}

Deno.test("a chat server gets back its reasoning and signatures, and ids for calls that had none", async () => {
  const extra_content = { google: { thought_signature: "sig" } };
  const tool_calls = [{ ...callTo("a", "A"), index: 0, extra_content }, callTo(undefined, "B")];
  const message = { role: "assistant", content: null, reasoning_content: "hm", annotations: [], tool_calls };
  const { messages } = await secondRequest({}, { choices: [{ message }] });
  assert.deepEqual(messages, [
    user,
    {
      ...{ role: "assistant", content: null, reasoning_content: "hm" },
      tool_calls: [{ ...callTo("a", "A"), extra_content }, callTo("call_1_1", "B")],
    },
    { role: "tool", tool_call_id: "a", content: '{"total":40}' },
    { role: "tool", tool_call_id: "call_1_1", content: "No" },
  ]);
});

Deno.test("Responses gets back its reasoning items, and no result for a tool that it ran itself", async () => {
  const output = [
    { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "x" },
    { type: "web_search_call", id: "ws_1", status: "completed", action: { query: "q" } },
    { type: "function_call", id: "fc_1", call_id: "a", name: "find", arguments: "{}" },
  ];
  const { input } = await secondRequest({ api: "responses" }, { status: "completed", output });
  assert.deepEqual(input, [user, ...output, { type: "function_call_output", call_id: "a", output: '{"total":40}' }]);
});

Deno.test("Anthropic gets back its thinking, and the results of one turn together", async () => {
  const content = [
    { type: "thinking", thinking: "hm", signature: "sig" },
    { type: "tool_use", id: "a", name: "find", input: {} },
    { type: "tool_use", id: "b", name: "find", input: {} },
  ];
  const { messages } = await secondRequest({ type: "anthropic" }, { content, stop_reason: "tool_use" });
  assert.deepEqual(messages, [user, { role: "assistant", content }, {
    role: "user",
    content: [
      { type: "tool_result", tool_use_id: "a", content: '{"total":40}' },
      { type: "tool_result", tool_use_id: "b", content: "No", is_error: true },
    ],
  }]);
});

Deno.test("a history that a suite wrote is translated for each API", async () => {
  const url = "data:image/png;base64,AAAA";
  const history = [
    { role: "user", content: [{ type: "text", text: "this" }, { type: "image_url", image_url: { url } }] },
    { role: "assistant", content: null, tool_calls: [callTo("a", "A")] },
    { role: "tool", tool_call_id: "a", content: "found" },
  ];
  await using server = modelServer(() => ({}));
  for (const settings of [{}, { api: "responses" }, { type: "anthropic" }]) {
    await assert.rejects(ask({ ...server.provider, api_key_env: "TEST_KEY", ...settings }, history), /neither text/);
  }
  const [chat, responses, anthropic] = server.requests.map(({ body }) => body);
  assert.deepEqual(chat.messages, history);
  assert.deepEqual(responses.input, [
    {
      role: "user",
      content: [{ type: "input_text", text: "this" }, { type: "input_image", image_url: url, detail: "auto" }],
    },
    { type: "function_call", call_id: "a", name: "find", arguments: '{"order":"A"}' },
    { type: "function_call_output", call_id: "a", output: "found" },
  ]);
  assert.deepEqual(anthropic.messages.map(({ content }) => content), [
    [{ type: "text", text: "this" }, {
      type: "image",
      source: { type: "base64", media_type: "image/png", data: "AAAA" },
    }],
    [{ type: "tool_use", id: "a", name: "find", input: { order: "A" } }],
    [{ type: "tool_result", tool_use_id: "a", content: "found" }],
  ]);
});

Deno.test("a mock calls tools, and answers once it has their results", async () => {
  const provider = {
    type: "mock",
    responses: [
      { when: "size(results) == 0", tool_calls: [{ name: "find", args: { order: "A" } }] },
      { when: 'results[0].tool == "find" && results[0].result.total == 40', output: "Forty" },
    ],
  };
  const { message, trace } = await ask(provider, [user]);
  assert.deepEqual([message.tool_calls, trace[1].input], [[callTo("call_1_0", "A")], { order: "A" }]);
  const result = { role: "tool", tool_call_id: "call_1_0", content: '{"total":40}' };
  const last = await ask(provider, [user, message, result]);
  assert.deepEqual([last.output, last.message], ["Forty", undefined]);
});
