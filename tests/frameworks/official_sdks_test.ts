// driftgate and each maker's own SDK ask one loopback server the same question. `.ci/run` installs the SDKs.
import assert from "node:assert/strict";
import { newShared } from "../../runners/environment.ts";
import { openModel } from "../../runners/providers/open_model.ts";
import { KEY } from "../runners/take.ts";
import { exec, ROOT } from "../support/cli.ts";
import { bedrockReply, geminiReply } from "../support/cloud_replies.ts";
import { completion, modelServer } from "../support/model_server.ts";

const INSTALLED = Deno.env.get("DRIFTGATE_TEST_FRAMEWORKS");
const variables = {
  TEST_KEY: KEY,
  AWS_EC2_METADATA_DISABLED: "true",
};

const call = { id: "call_1", type: "function", function: { name: "find", arguments: '{"order": "A17"}' } };
const args_schema = { type: "object", properties: { order: { type: "string" } }, required: ["order"] };
const question = {
  messages: [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Where is A17?" },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: "call_1", content: "shipped" },
  ],
  tools: [{ name: "find", description: "Finds it.", args_schema }],
  variables: {},
};

const SERVICES = [
  [{ type: "gemini", model: "gemini-2.5-flash" }, geminiReply([{ text: "ok" }])],
  [{ type: "vertex", model: "gemini-2.5-flash" }, geminiReply([{ text: "ok" }])],
  [{ type: "azure", model: "support", api_version: "2024-10-21" }, completion("ok")],
  [{ type: "bedrock", model: "us.amazon.nova-pro-v1:0" }, bedrockReply([{ text: "ok" }])],
];

function essenceOf({ url, headers, text }) {
  // boto3 sends a key only over HTTPS. Its signature is checked in sign_in_test.ts.
  const keys = Object.entries(headers).filter(([, value]) => value === KEY);
  // Google takes a member's name in either case, and its Python SDK leaves this one as it was given.
  const body = JSON.parse(text.replace("parameters_json_schema", "parametersJsonSchema"));
  return { path: url.pathname + url.search, keys, body };
}

for (const [provider, response] of SERVICES) {
  Deno.test(`${provider.type} is sent what its own SDK sends`, { ignore: !INSTALLED }, async () => {
    await using server = modelServer(() => response);
    const command = [`${INSTALLED}/bin/python`, "tests/frameworks/official_sdks.py", provider.type, server.url, KEY];
    const { code, stderr } = await exec(command, { cwd: ROOT, env: variables });
    assert.equal(code, 0, stderr);

    const settings = { base_url: server.url, api_key_env: "TEST_KEY", temperature: 0.5, max_tokens: 9 };
    const model = await openModel({ ...provider, ...settings }, { ...newShared(), dir: ".", variables });
    assert.equal((await model.ask(question, new AbortController().signal)).output, "ok");
    const [theirs, ours] = server.requests.map(essenceOf);
    assert.deepEqual(ours, theirs);
  });
}
