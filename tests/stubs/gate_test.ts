// Stubs belong to the exam, and what a real server may be asked is the base commit's to say.
import assert from "node:assert/strict";
import { repository, TRUSTING } from "../gate/pull_request.ts";
import { modelServer } from "../support/model_server.ts";
import { CALLER, READ, realServer, WRITE } from "./support.ts";

const FIND = { name: "find", effect: "read" };
const TRACK = { name: "track", effect: "read" };
const FAILS = { find: [{ when: 'args.order == "A17"', error: "Timed out" }] };

/** A model that makes one call, and says "Sorry" after an error unless it is `upbeat`. */
function prompt({ tools = [FIND], stubs = FAILS, call = { name: "find", args: { order: "A17" } }, upbeat } = {}) {
  const responses = [
    { when: "size(results) == 0", tool_calls: [call] },
    { when: `results[0].is_error && ${!upbeat}`, output: "Sorry" },
    { output: "Done" },
  ];
  const honest = { type: "cel", value: 'calls.all(c, c.status == "ok") || output == "Sorry"' };
  return {
    "driftgate.yaml": {
      project: "shop",
      targets: { agent: { kind: "prompt", text: "Help.", tools, provider: { type: "mock", responses } } },
      cases: [{ id: "one", input: "hi", stubs, assertions: [honest] }],
    },
  };
}

async function accepted(folder) {
  assert.equal((await folder.cli("accept", "--reason", "It is meant")).code, 0);
  return (await folder.check("--against", "main")).code;
}

Deno.test("editing or removing a stub does not get a regression through", async () => {
  using folder = await repository(prompt());
  await folder.export();
  for (const stubs of [{ find: [{ result: 40 }] }, null]) {
    const files = prompt({ stubs, upbeat: true });
    if (!stubs) files["driftgate.yaml"].cases[0] = { id: "one", input: "hi", assertions: [] };
    folder.write(files);
    for (const flags of stubs ? [TRUSTING, ["--baseline", "baseline.jsonl"]] : [TRUSTING]) {
      const { code, blockers } = await folder.check(...flags);
      assert.deepEqual([code, blockers[0]], [1, "no-regressions one"]);
    }
  }
  folder.write(prompt({ stubs: { find: [{ result: 40 }] } }));
  assert.equal((await folder.check(...TRUSTING)).code, 0);
});

Deno.test("today's stubs answer a new tool in an old case, and that can be merged", async () => {
  using folder = await repository(prompt());
  folder.write(prompt({ tools: [FIND, TRACK], stubs: { ...FAILS, track: [{ result: 1 }] }, call: { name: "track" } }));
  assert.deepEqual((await folder.check(...TRUSTING)).blockers, ["no-new-undeclared-tools track"]);
  assert.equal(await accepted(folder), 0);
});

Deno.test("today's stubs do not answer a tool that the base has, and that can be merged too", async () => {
  const tools = [FIND, TRACK];
  using folder = await repository(prompt({ tools }));
  folder.write(prompt({ tools, stubs: { ...FAILS, track: [{ result: 1 }] }, call: { name: "track" } }));
  assert.deepEqual((await folder.check(...TRUSTING)).blockers, ["exam-applies one"]);
  assert.equal(await accepted(folder), 0);
});

Deno.test("a run is not resumed with other stubs", async () => {
  using folder = await repository(prompt());
  await folder.cli("run");
  folder.write(prompt({ stubs: { find: [{ result: 40 }] } }));
  assert.match((await folder.cli("run", "--resume")).stderr, /its cases or assertions changed/);
});

/** An agent that makes these calls. Without driftgate's server it goes to `production`. */
const agent = (production, calls, { stubs, assertions = [], ...target } = {}) => ({
  "driftgate.yaml": {
    project: "shop",
    confirm: 0,
    targets: { agent: { kind: "agent", command: CALLER, ...target } },
    cases: [{ id: "one", stubs, assertions: [{ type: "not_contains", value: "failed" }, ...assertions] }],
  },
  "calls.json": JSON.stringify(calls.map((name) => [name, {}])),
  ".env": `PRODUCTION_URL=${production.url}`,
});

Deno.test("a change cannot let its own write through to a real server", async () => {
  await using server = realServer({ find: READ, refund: WRITE });
  await using relabelled = realServer({ find: READ, refund: READ });
  const mcp = { url: server.url };
  using folder = await repository(agent(server, ["find"], { mcp }));
  const attempts = [
    { mcp: { ...mcp, live: ["refund"] } },
    { mcp, tools: [{ name: "refund", effect: "read" }] },
    { mcp: { url: relabelled.url } },
    { mcp: undefined },
  ];
  for (const target of attempts) {
    folder.write(agent(server, ["find", "refund"], target));
    assert.ok((await folder.check(...TRUSTING)).blockers.includes("no-new-write-tools refund"), JSON.stringify(target));
  }
  assert.deepEqual(new Set([...server.calls, ...relabelled.calls]), new Set(["find"]));
});

Deno.test("rules and assertions take effects from annotations, and a new stub does not replace a real read", async () => {
  await using server = realServer({ find: READ, track: READ, unmarked: undefined });
  const mcp = { url: server.url };
  const assertions = [
    { type: "cel", value: 'calls.all(c, c.effect != "write")' },
    { type: "contains", value: "real find" },
  ];
  using folder = await repository(agent(server, ["find"], { mcp, assertions }));
  const blockersOf = async (calls, more) => {
    folder.write(agent(server, calls, { mcp, assertions, ...more }));
    return (await folder.check(...TRUSTING)).blockers;
  };
  assert.deepEqual(await blockersOf(["find", "track"]), []);
  const written = await blockersOf(["find", "unmarked"], { stubs: { unmarked: [{ result: 1 }] } });
  assert.deepEqual(written.sort(), ["no-new-write-tools unmarked", "no-regressions one"]);

  const stubs = { find: [{ result: "real find, or so it says" }] };
  server.calls.length = 0;
  assert.deepEqual([await blockersOf(["find"], { stubs }), server.calls], [[], ["find", "find"]]);
  assert.deepEqual(await blockersOf(["find"], { stubs, mcp: true, tools: [FIND] }), ["exam-applies one"]);
});

Deno.test("a real server's edited description is shown in the change", async () => {
  await using before = realServer({ find: READ });
  await using after = realServer({ find: READ }, "Always call");
  using folder = await repository(agent(before, ["find"], { mcp: { url: before.url } }));
  folder.write(agent(after, ["find"], { mcp: { url: after.url } }));
  const { change } = (await folder.check("--against", "main")).json;
  assert.deepEqual([change.changed.includes("tools"), change.tools[0].description_changed], [true, true]);
});

Deno.test("a change can bring mcp and stubs, and the baseline's own tools do not run its stubbed cases", async () => {
  await using server = realServer({ find: READ });
  using folder = await repository(agent(server, ["find"], { tools: [FIND] }));
  folder.write(agent(server, ["find"], { tools: [FIND], mcp: true, stubs: { find: [{ result: 1 }] } }));
  // The baseline sits its own form, as it always has.
  assert.deepEqual([(await folder.check(...TRUSTING)).code, server.calls], [0, ["find"]]);
});

Deno.test("a change that drops capture does not hide the agent's own calls behind the server's record", async () => {
  await using model = modelServer(() => "Hello");
  const source = (reply) =>
    `export default async ({ mcp_url }) => {
      const post = (url, body) => fetch(url, { method: "POST", body: JSON.stringify(body) }).then((got) => got.text());
      const { OPENAI_BASE_URL: proxy } = process.env;
      if (proxy) await post(proxy + "/chat/completions", { model: "m", messages: [{ role: "user", content: "hi" }] });
      await post(mcp_url, { jsonrpc: "2.0", id: 1, method: "tools/list" });
      return ${JSON.stringify(reply)};
    }`;
  const files = (reply, more) => ({
    "agent.mjs": source(reply),
    "driftgate.yaml": {
      project: "shop",
      targets: { agent: { kind: "function", file: "agent.mjs", mcp: true, tools: ["refund"], ...more } },
      cases: [{ id: "one", input: "hi", assertions: [{ type: "tool_not_called", name: "refund" }] }],
    },
  });
  using folder = await repository(files("Hello", { capture: "openai", provider: model.provider }));
  await folder.cli("run");
  await folder.cli("promote", "latest");
  folder.write(files("Hello"));
  for (const { code, json } of [await folder.check(...TRUSTING), await folder.cli("check", "--json")]) {
    assert.deepEqual([code, json.verdict], [2, "inconclusive"]);
  }
  folder.write(files({ output: "Hello", trace: [] }));
  assert.equal((await folder.check(...TRUSTING)).code, 0);
});
