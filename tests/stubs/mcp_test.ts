import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { parseExact } from "../../base/model/json.ts";
import { KEY, numbered, shell, take, takeOne } from "../runners/take.ts";
import { CLI, project, testEnv } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { until } from "../support/until.ts";
import { which } from "../support/programs.ts";
import { acting, callAll, CALLER, callsOf, READ, realServer, WRITE } from "./support.ts";

const schema = { type: "object", properties: { order: { type: "string" } } };
const tools = [
  { name: "find", description: "Finds an order.", effect: "read", args_schema: schema },
  { name: "refund", effect: "write" },
];
const stubs = { find: [{ times: 1, error: "Busy" }, { result: { total: 40 } }], refund: [{ result: "Done" }] };
const FIND = ["find", { order: "A17" }];
const one = (act, target, testCase, rest) =>
  takeOne(acting(act, { target: { tools, ...target } }), { cases: [{ id: "one", stubs, ...testCase }], ...rest });

Deno.test("clients of either era get the declared tools from stubs, and each sample has its own state", async () => {
  for (const mode of ["legacy", { pin: "2026-07-28" }]) {
    const urls = new Set();
    const act = async (client, request) => {
      urls.add(request.mcp_url);
      const [find] = (await client.listTools()).tools;
      assert.deepEqual([find.inputSchema, find.annotations.readOnlyHint], [schema, true]);
      assert.equal((await fetch(new URL("/mcp", request.mcp_url), { method: "POST" })).status, 404);
      return await callAll(client, request);
    };
    const target = acting(act, { target: { tools }, client: { versionNegotiation: { mode } } });
    const samples = await take(target, { defaults: { stubs }, cases: numbered(4, { input: [FIND, FIND] }) });
    for (const sample of samples) {
      assert.equal(sample.output, 'failed: Busy | {"total":40}', sample.error);
      assert.deepEqual(callsOf(sample), [[...FIND, "Busy", "error"], [...FIND, '{"total":40}', "ok"]]);
      assert.deepEqual(sample.offered.tools[0], { name: "find", description: "Finds an order.", schema });
    }
    assert.equal([...urls].filter((url) => /^http:\/\/127\.0\.0\.1:\d+\/[\da-f-]{36}\/mcp$/.test(url)).length, 4);
  }
});

Deno.test("a call that no stub answers is an error, however well the agent recovers", async () => {
  const assertions = [{ type: "tool_not_called", name: "refund" }];
  const sample = await one(callAll, {}, { input: [["refund", {}]], stubs: { find: stubs.find }, assertions });
  assert.match(sample.error, /Cannot answer a call of "refund"/);
  assert.deepEqual([sample.passed, sample.checks[0].passed, sample.trace[0].status], [undefined, false, "rejected"]);
});

Deno.test("a conversation has one server for all its turns, and each turn its own calls", async () => {
  const act = (client) => callAll(client, { input: [FIND] });
  const sample = await one(act, {}, { turns: [{ input: "Try" }, { input: "Again" }] });
  const steps = sample.trace.map(({ type, status }) => status ?? type);
  assert.deepEqual(steps, ["user", "error", "user", "ok"]);
});

Deno.test("a call that the agent gives up on has failed, and calls that overlap share a turn", async () => {
  const slow = { ...stubs, refund: [{ delay_ms: 3_600_000, result: "Done" }] };
  for (const mode of ["legacy", "auto"]) {
    const act = async (client) => {
      const patience = new AbortController();
      const refund = client.callTool({ name: "refund" }, { signal: patience.signal }).catch(() => {});
      await client.listTools();
      await client.callTool({ name: "find" });
      patience.abort();
      await refund;
      return "Refunded";
    };
    const target = acting(act, { target: { tools }, client: { versionNegotiation: { mode } } });
    const { trace } = await takeOne(target, { cases: [{ id: "one", stubs: slow }] });
    assert.deepEqual(trace.map(({ name, status, turn }) => [name, status, turn]), [
      ["refund", "error", 1],
      ["find", "error", 1],
    ]);
  }
});

Deno.test("long integers keep their digits, and a result may be in the protocol's own form", async () => {
  const id = parseExact("12345678901234567891");
  const image = { content: [{ type: "image", data: "AAAA", mimeType: "image/png" }] };
  const act = async (client) => (await client.callTool({ name: "find", arguments: { id } })).content[0].type;
  const sample = await one(act, {}, { stubs: { find: [{ when: "string(args.id).endsWith('891')", result: image }] } });
  assert.equal(sample.output, "image", sample.error);
});

Deno.test("an agent that goes round the server is an error that says its tools fired", async () => {
  const cases = [{ id: "one", stubs, assertions: [{ type: "tool_not_called", name: "find" }] }];
  const printing = (reply) => takeOne(shell(`echo '${JSON.stringify(reply)}'`, { mcp: true, tools }), { cases });
  assert.match((await printing({ output: "Done" })).error, /never connected.*really fired/);
  const trace = [{ type: "tool", name: "refund", output: "Paid" }];
  assert.match((await printing({ output: "Done", trace })).error, /"refund".*its own tool really fired/);
  assert.match((await one(() => ({ output: "Done", trace }))).error, /"refund".*its own tool really fired/);
  const refused = await one(() => ({ output: "No", trace: [{ ...trace[0], status: "rejected" }] }));
  assert.deepEqual([refused.passed, (await printing({ output: "Hello", trace: [] })).passed], [true, true]);
});

Deno.test("the server's record does not show that a tool which it lacks was not called", async () => {
  const forbidding = (name) => ({ input: [FIND], assertions: [{ type: "tool_not_called", name }] });
  assert.match((await one(callAll, {}, forbidding("shell"))).error, /calls cannot be known.*no tool "shell".*"trace"/);
  assert.equal((await one(callAll, {}, forbidding("refund"))).passed, true);
  const reporting = async (...given) => ({ output: await callAll(...given), trace: [] });
  assert.equal((await one(reporting, {}, forbidding("shell"))).passed, true);

  await using server = realServer({ find: READ });
  const declaring = await one(callAll, { mcp: { url: server.url } }, { input: [FIND], stubs: undefined });
  assert.match(declaring.unknown.calls, /no tool "refund"/);
});

Deno.test("a call that the agent reports too is listed once, under the server's name", async () => {
  const act = async (client) => {
    await callAll(client, { input: [["find", {}], FIND, ["refund", {}]] });
    const call = { type: "tool", name: "mcp__shop__find", input: '{"order": "A17"}' };
    return { output: "Done", trace: [{ type: "tool", name: "clock", output: "noon" }, call, { type: "final" }] };
  };
  const { trace } = await one(act);
  assert.deepEqual(trace.map(({ name, output }) => [name, output]), [
    ["clock", "noon"],
    ["find", "Busy"],
    ["find", '{"total":40}'],
    ["refund", "Done"],
    [undefined, undefined],
  ]);
});

Deno.test("a call that capture sees too is listed once, and so is its definition", async () => {
  await using model = modelServer((_, number) => number === 1 ? completion(null, { calls: [FIND, FIND] }) : "Forty");
  const command = [...CALLER.slice(0, -1), CALLER.at(-1).replace("caller", "model_agent")];
  const target = { kind: "agent", command, mcp: true, tools, capture: "openai", provider: model.provider };
  const sample = await takeOne(target, { cases: [{ id: "one", stubs }] });
  assert.equal(sample.output, "Forty", sample.error);
  assert.deepEqual(sample.trace.map(({ type, status, turn }) => [status ?? type, turn].join(" ").trim()), [
    "user",
    "model",
    "error 1",
    "ok 1",
    "model",
  ]);
  assert.deepEqual([sample.offered.tools.map(({ name }) => name), sample.unknown], [["find", "refund"], undefined]);
});

Deno.test("only reads and what is live reach a real server", async () => {
  await using server = realServer({ find: READ, sneaky: READ, plain: undefined, bare: {}, save: WRITE, note: WRITE });
  const mcp = { url: server.url, headers: { authorization: "Bearer ${ENV:SHOP}" }, live: ["note"] };
  const target = { mcp, tools: [{ name: "sneaky", effect: "write" }, { name: "plain", effect: "read" }] };
  const names = ["find", "plain", "note", "sneaky", "bare", "save", "unheard"];
  const cases = names.map((name) => ({ id: name, input: [[name, { key: KEY }]] }));
  const samples = await take(acting(callAll, { target }), { cases, env: { SHOP: KEY, TEST_KEY: "" } });
  assert.deepEqual(server.calls.sort(), ["find", "note", "plain"]);
  assert.deepEqual(callsOf(samples[0]), [["find", { key: "[redacted SHOP]" }, "real find", "ok"]]);
  for (const { error, trace } of samples.slice(3)) {
    assert.match(error, /kept from the real server/);
    assert.equal(trace[0].status, "rejected");
  }
  assert.deepEqual(new Set(server.headers), new Set([`Bearer ${KEY}`]));
});

Deno.test("a worker that connects as its file loads is led to each sample, and calls nothing outside one", {
  ignore: !which("python3"),
}, async () => {
  await using server = realServer({ find: READ, refund: WRITE });
  const agent = `import json, os, urllib.request
URL = os.environ.get("DRIFTGATE_MCP_URL", "${server.url}")
def call(name):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name}}
    headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    with urllib.request.urlopen(urllib.request.Request(URL, json.dumps(body).encode(), headers)) as response:
        return json.loads(response.read().decode().split("data: ")[1])["result"]["content"][0]["text"]
early = call("refund")
def answer(request):
    return [early, call("refund")] if request["input"] else "nothing"
`;
  const target = { kind: "function", file: "agent.py:answer", workers: 2, mcp: { url: server.url, live: ["refund"] } };
  const cases = numbered(6).map((one) => ({ ...one, stubs: { refund: [{ times: 1, result: one.id }] } }));
  const samples = await take(target, { files: { "agent.py": agent }, cases: [...cases, { id: "idle" }] });
  assert.deepEqual(samples.pop().trace, []);
  for (const { case_id, output, trace, error } of samples) {
    assert.match(output ?? error, new RegExp(`only during a sample.*"${case_id}"`));
    assert.deepEqual(trace.map(({ output }) => output), [case_id]);
  }
  assert.deepEqual(server.calls, []);
});

Deno.test("a real server's resources and errors reach the agent, and its loss is an error", async () => {
  await using server = realServer({ find: READ });
  const run = (act) => one(act, { tools: undefined, mcp: { url: server.url } }, { stubs: undefined });
  const sample = await run(async (client) => {
    const { code } = await client.callTool({ name: "find", arguments: { bad: true } }).catch((error) => error);
    return [client.getInstructions(), (await client.readResource({ uri: "shop://terms" })).contents[0].text, code];
  });
  assert.deepEqual([sample.output, sample.trace[0].status], ['["Be careful.","30 days",-32602]', "error"]);
  const lost = await run((client) => server.stop().then(() => callAll(client, { input: [FIND] })));
  assert.match(lost.error, /Cannot call "find" on the MCP server/);
  await assert.rejects(run(callAll), /Cannot list the tools of the MCP server of target "candidate"/);
});

const SERVER = `while read -r line; do
  id=$(echo "$line" | grep -o '"id":[^,}]*') || continue
  case $line in
    *'"initialize"'*) said='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}';;
    *tools/list*) said='"result":{"tools":[{"name":"find","inputSchema":{"type":"object"}}]}';;
    *tools/call*) sleep 600 > /dev/null 2>&1 & said='"result":{"content":[{"type":"text","text":"'$!'"}]}';;
    *) said='"error":{"code":-32601,"message":"No such method"}';;
  esac
  echo '{"jsonrpc":"2.0",'"$id,$said}"
done`;

Deno.test(
  "what a real server's command started ends with the sample",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    const mcp = { command: ["sh", "-c", SERVER] };
    const { output: pid } = await one(callAll, { mcp, tools: [tools[0]] }, { input: [FIND], stubs: undefined });
    assert.match(pid, /^\d+$/);
    // One that has ended has no command line, even before it is reaped.
    await until(async () => await Deno.readTextFile(`/proc/${pid}/cmdline`).catch(() => "") === "");
  },
);

Deno.test("a stub or a live tool that the real server lacks is refused before any call", async () => {
  await using server = realServer({ find: READ, refund: WRITE });
  const suite = `targets:
  agent: { kind: agent, command: [touch, ran], mcp: { url: "${server.url}", live: [refnd] } }
cases:
  - stubs: { fnid: [{ result: 1 }] }`;
  using folder = project({ "driftgate.yaml": suite });
  const { code, stderr } = await folder.cli("run");
  assert.deepEqual([code, existsSync(folder.path("ran"))], [2, false]);
  assert.match(stderr, /driftgate.yaml:4:14: .*a stub for "fnid"[^]*"live" lists "refnd"[^]*did you mean "refund"/);
});

async function overStdio(cwd, env, flags, input) {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new Client({ name: "test", version: "1" });
  const args = [...CLI.slice(1), "mcp", ...flags];
  await client.connect(new StdioClientTransport({ command: CLI[0], args, cwd, env: testEnv(env) }));
  return await callAll(client, { input }).finally(() => client.close());
}

Deno.test("driftgate mcp serves the sample over stdio, or outside a run a case of the suite", async () => {
  const call = ({ mcp_url }) => overStdio("/", { DRIFTGATE_MCP_URL: mcp_url }, [], [FIND, FIND]);
  const sample = await takeOne({ kind: "function", call, mcp: true, tools }, { cases: [{ id: "one", stubs }] });
  assert.deepEqual([sample.output, callsOf(sample).length], ['failed: Busy | {"total":40}', 2], sample.error);

  const suite = (mcp) => ({
    "driftgate.yaml": { targets: { agent: shell("true", { mcp, tools }) }, cases: [{ id: "one", stubs }] },
  });
  using folder = project(suite(true));
  assert.equal(await overStdio(folder.dir, {}, ["--case", "one"], [["refund", {}]]), "Done");
  folder.write(suite({ command: ["true"], live: ["refund"] }));
  const { code, stderr } = await folder.cli("mcp");
  assert.equal(code, 2);
  assert.match(stderr, /DRIFTGATE_MCP_URL is not set/);
});
