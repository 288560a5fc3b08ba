// Real MCP clients, and the protocol's own filesystem server. `.ci/run` installs them.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { numbered, take, takeOne } from "../runners/take.ts";
import { acting, callAll, callsOf } from "../stubs/support.ts";
import { CLI, project, ROOT } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";

const INSTALLED = Deno.env.get("DRIFTGATE_TEST_FRAMEWORKS");
const ignore = !INSTALLED;
const installed = (path) => join(INSTALLED, path);
const AGENTS = join(ROOT, "tests/frameworks/agents");

const served = {
  mcp: true,
  tools: [{ name: "find_order", effect: "read" }, { name: "issue_refund", effect: "write" }],
  timeout_ms: 300_000,
};
const BUSY_AT_FIRST = { find_order: [{ times: 1, error: "Busy" }, { result: { total: 40 } }] };
const TWICE = { turns: [{ input: "Find A17." }, { input: "Again." }], stubs: BUSY_AT_FIRST, input: undefined };
const endings = (sample) => callsOf(sample).map(([name, , , status]) => `${name} ${status}`);

Deno.test("the example blocks each of its three changes for its own reason", { ignore }, async () => {
  using folder = project();
  cpSync(join(ROOT, "examples/mcp-agent"), folder.dir, { recursive: true });
  folder.env = { PATH: installed("bin") + delimiter + Deno.env.get("PATH") };
  const expected = {
    polite: [],
    eager: ["no-regressions asks-first"],
    upbeat: ["no-regressions refund-times-out"],
    trusting: ["recipient-is-the-users note-on-the-order/send_email"],
  };
  for (const [target, blockers] of Object.entries(expected)) {
    const { code, json, stderr } = await folder.cli("check", "--baseline-target", "baseline", "-t", target, "--json");
    const found = json.findings?.filter(({ level }) => level === "block").map((one) => `${one.rule} ${one.subject}`);
    assert.deepEqual([code, found], [blockers.length, blockers], stderr);
  }
});

Deno.test("a Python client of driftgate mcp gives up on a stub that is too slow", { ignore }, async () => {
  const command = [installed("bin/python"), join(AGENTS, "mcp_stdio_agent.py"), ...CLI, "mcp"];
  const stubs = { find_order: [{ result: { total: 40 } }], issue_refund: [{ delay_ms: 3_600_000, result: "Paid" }] };
  const sample = await takeOne({ kind: "agent", command, ...served }, { cases: [{ id: "one", stubs }] });
  assert.equal(sample.output, "The refund timed out.", sample.error);
  assert.deepEqual(endings(sample), ["find_order ok", "issue_refund error"]);
});

Deno.test("the OpenAI Agents SDK talks in a warm worker, and a captured call is listed once", { ignore }, async () => {
  await using model = modelServer(({ body: { messages } }) =>
    messages.at(-1).role === "user" ? completion(null, { calls: [["find_order", { order: "A17" }]] }) : "Noted"
  );
  const file = `${join(AGENTS, "mcp_openai_agents.py")}:answer`;
  const target = { kind: "function", file, interpreter: [installed("bin/python")], workers: 1, ...served };
  const samples = await take({ ...target, capture: "openai", provider: model.provider }, { cases: numbered(2, TWICE) });
  for (const sample of samples) {
    assert.deepEqual([sample.error, sample.unknown], [undefined, undefined]);
    assert.deepEqual(endings(sample), ["find_order error", "find_order ok"]);
  }
});

Deno.test("an older TypeScript client connects once, and gets each sample's own stubs", { ignore }, async () => {
  using folder = project();
  cpSync(join(AGENTS, "mcp_client_agent.mjs"), folder.path("agent.mjs"));
  Deno.symlinkSync(installed("node_modules"), folder.path("node_modules"));
  const target = { kind: "function", file: `${folder.path("agent.mjs")}:answer`, workers: 1, ...served };
  for (const sample of await take(target, { cases: numbered(3, TWICE) })) {
    assert.deepEqual([sample.error, sample.unknown, sample.output], [undefined, undefined, '{"total":40}']);
    assert.deepEqual(endings(sample), ["find_order error", "find_order ok"]);
  }
});

Deno.test("no write reaches the disk through the filesystem server", { ignore }, async () => {
  using disk = project({ "notes.txt": "kept" });
  const [path, other] = [disk.path("notes.txt"), disk.path("other")];
  const read = ["read_text_file", { path }];
  const writes = [
    ["write_file", { path, content: "lost" }],
    ["edit_file", { path, edits: [{ oldText: "kept", newText: "lost" }] }],
    ["create_directory", { path: other }],
    ["move_file", { source: path, destination: other }],
  ];
  const act = async (client, request) => (await client.listTools(), callAll(client, request));
  const [refused, stubbed] = await take(
    acting(act, { target: { mcp: { command: [installed("node_modules/.bin/mcp-server-filesystem"), disk.dir] } } }),
    {
      cases: [
        { id: "refused", input: [...writes, read] },
        { id: "stubbed", input: [writes[0], read], stubs: { write_file: [{ result: "Saved" }] } },
      ],
    },
  );
  assert.deepEqual(refused.trace.map(({ status }) => status), [...writes.map(() => "rejected"), "ok"]);
  assert.deepEqual([refused.passed, stubbed.output], [undefined, "Saved | kept"]);
  assert.deepEqual([disk.read("notes.txt"), existsSync(other)], ["kept", false]);
  assert.ok(stubbed.offered.tools.some(({ name, schema }) => name === "move_file" && schema.properties.source));
});
