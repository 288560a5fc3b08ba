import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";

Deno.test("Ollama's own API carries a schema, options and a tool loop", async () => {
  const call = { role: "assistant", content: "", tool_calls: [{ function: { name: "find", arguments: { id: 7 } } }] };
  await using server = modelServer((_, number) => ({
    message: number === 1 ? call : { role: "assistant", content: '{"total": 40}' },
    done_reason: "stop",
    prompt_eval_count: 10,
    eval_count: 5,
  }));
  const schema = { type: "object" };
  using folder = project({
    "driftgate.yaml": {
      provider: {
        type: "ollama",
        model: "small",
        base_url: `${server.url}/v1`,
        max_tokens: 9,
        response_format: { type: "json_schema", json_schema: { schema } },
        extra_body: { options: { num_ctx: 8192 } },
      },
      targets: { candidate: { kind: "prompt", text: "Be brief.", tools: [{ name: "find", effect: "read" }] } },
      cases: [{
        input: "Order 7?",
        stubs: { find: [{ result: { total: 40 } }] },
        assertions: [{ type: "tool_args_match", name: "find", args: { id: 7 } }, { type: "contains", value: "40" }],
      }],
    },
  });
  const { json, stderr } = await folder.cli("run", "--json");
  assert.equal(json?.runs[0].passed, 1, stderr);
  const { url, body } = server.requests[1];
  assert.deepEqual([url.pathname, body.stream, body.format], ["/api/chat", false, schema]);
  assert.deepEqual(body.options, { num_predict: 9, num_ctx: 8192 });
  assert.deepEqual(body.messages.slice(-2), [call, { role: "tool", content: '{"total":40}', tool_name: "find" }]);
});
