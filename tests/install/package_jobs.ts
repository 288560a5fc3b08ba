// What each built package must be able to do. `run(folder, ...args)` runs its command in a project.
import assert from "node:assert/strict";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { menu } from "../../commands/menu.ts";
import { agent, CHAT, SPANS } from "../runners/captured_agent.ts";
import { failing } from "../runners/take.ts";
import { CALLER } from "../stubs/support.ts";
import { project } from "../support/cli.ts";
import { bedrockReply, geminiReply } from "../support/cloud_replies.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { NO_VALKEY, startValkey, startWorker } from "../support/valkey.ts";
import { workbook } from "../support/workbook.ts";

export function assertPassed(done) {
  assert.deepEqual([done.code, done.stderr], [0, ""], done.stdout + done.stderr);
  assert.equal(done.json.runs[0].passed, 1, done.stdout);
}

/** An agent is heard through the model proxy and through spans. */
export async function assertCaptures(run) {
  await using server = modelServer(() => completion(null, { calls: [["refund", { order: "A17" }]] }));
  const spans =
    `${SPANS} await post(url, zipped(batch(span("a", "", {}), tool("a"))), { "content-encoding": "gzip" });`;
  using folder = project({
    "driftgate.yaml": {
      targets: {
        proxied: agent("openai", `${CHAT} await (await chat(input)).json(); console.log("Done")`, {
          provider: server.provider,
        }),
        traced: agent("otel", `${spans} console.log("Done")`),
      },
      cases: [{ input: "refund", assertions: [{ type: "tool_called", name: "refund" }] }],
    },
  });
  for (const target of ["proxied", "traced"]) assertPassed(await run(folder, "run", "--json", "-t", target));
}

/** A chunk that waits for the one that imports it would never load. */
export async function assertLoadsCommands(run) {
  using folder = project();
  for (const name of Object.keys(menu)) assert.match((await run(folder, name, "--help")).stdout, /^Usage: /, name);
}

/** A bundler can break a library that is loaded late, so this uses those that the main job does not. */
export async function assertLoadsLibraries(run) {
  const schema = (draft) => ({ $schema: draft, required: ["day"], properties: { day: { format: "date" } } });
  const drafts = [undefined, ...["2019-09", "2020-12"].map((name) => `https://json-schema.org/draft/${name}/schema`)];
  using folder = project({
    "cases/good.csv": "id,input\ngood,2027-01-04\n",
    "bad.xlsx": await workbook({ Cases: [["id", "input"], ["bad", "never"]] }),
    "check.js": 'import { has } from "./has"; export default (output) => has(output);',
    "has.ts": 'export const has = (output: unknown): boolean => JSON.stringify(output).includes("day");',
    "agent.ts": "export const answer = ({ input }: { input: string }) => ({ output: { day: input } });",
    "policy.yaml": "rules: [{ id: never, each: cases, require: case.id.matches('^g') }]",
    "driftgate.yaml": {
      targets: { candidate: { kind: "function", file: "agent.ts:answer" } },
      defaults: {
        assertions: [...drafts.map((draft) => ({ type: "json_schema", schema: schema(draft) })), {
          type: "javascript",
          value: "file://check.js",
        }],
      },
      cases: [{ file: "cases/*.csv" }, { file: "bad.xlsx" }],
    },
  });
  const { json } = await run(folder, "run", "--json");
  assert.deepEqual([json.runs?.[0].passed, json.runs?.[0].failed], [1, 1], JSON.stringify(json));
  for (
    const [code, line] of [
      [0, "promote latest"],
      [1, "check --policy policy.yaml"],
      [0, "accept --policy policy.yaml --reason test"],
      [0, "check --policy policy.yaml -o review.html"],
      [0, "trend -o trend.html"],
      [0, "schema suite"],
    ]
  ) {
    const done = await run(folder, ...line.split(" "));
    assert.equal(done.code, code, `${line}\n${done.stdout}${done.stderr}`);
  }
}

/** A service is asked, and its answers are read, alike on each runtime. */
export async function assertExchanges(run) {
  const packed = (encoding, pack, text) => new Response(pack(text), { headers: { "content-encoding": encoding } });
  const BUSY = { status: 429, headers: { "content-encoding": "gzip", "retry-after-ms": "1" } };
  const answers = {
    gzip: () => packed("gzip", gzipSync, '{"output":"fine"}'),
    br: () => packed("br", brotliCompressSync, '{"output":"fine"}'),
    moved: ({ url }) => url.search ? { output: "fine" } : Response.redirect(`${url}?again`, 307),
    busy: (_, number) => number === 1 ? new Response(null, BUSY) : { output: "fine" },
    deflate: () => packed("deflate", deflateSync, '{"output":"fine"}'),
    torn: () => packed("gzip", (text) => gzipSync(text).subarray(0, 15), '{"output":"fine"}'),
    huge: () => packed("gzip", gzipSync, " ".repeat(33 * 2 ** 20)),
  };
  const asked = [];
  await using server = modelServer((request) => {
    const { input } = request.body.case;
    asked.push(input);
    return answers[input](request, asked.filter((one) => one === input).length);
  });
  const url = server.url.replace("//", "//ann:p%40ss%@");
  const candidate = { kind: "http", url, headers: { "X-Team": " support\n", "Content-Length": "1" } };
  const cases = Object.keys(answers).map((input) => ({ input, assertions: [{ type: "equals", value: "fine" }] }));
  using folder = project({ "driftgate.yaml": { targets: { candidate }, cases } });
  const [done] = (await run(folder, "run", "--json")).json.runs;
  assert.deepEqual([done.passed, done.errors], [4, 3]);
  assert.match((await run(folder, "show", "latest")).stdout, /packed as "deflate"/);
  for (const { headers } of server.requests.filter(({ url }) => !url.search)) {
    assert.deepEqual([headers.authorization, headers["x-team"]], [`Basic ${btoa("ann:p@ss%")}`, "support"]);
    assert.ok(headers["user-agent"]);
  }
}

/** Each case meets its fault once. All but a refusal of the request must pass on a later attempt. */
export async function assertRetries(run) {
  const faults = {
    busy: () => failing(429),
    down: () => failing(500),
    garbled: () => new Response("<html>gateway</html>"),
    hung: ({ gone }) => gone,
    refused: () => failing(400),
  };
  const met = new Set();
  await using server = modelServer((request) => {
    const name = request.body.messages.at(-1).content;
    return met.has(name) ? "fine" : (met.add(name), faults[name](request));
  });
  for (
    const [timeout_ms, names, errors] of [[2000, ["hung"], 0], [60_000, ["busy", "down", "garbled", "refused"], 1]]
  ) {
    const candidate = { kind: "prompt", text: "Be brief.", provider: { ...server.provider, timeout_ms } };
    const cases = names.map((input) => ({ input, assertions: [{ type: "equals", value: "fine" }] }));
    using folder = project({ "driftgate.yaml": { targets: { candidate }, cases } });
    const [done] = (await run(folder, "run", "--json")).json.runs;
    assert.deepEqual([done.passed, done.errors], [names.length - errors, errors]);
  }
}

const suiteOf = (candidate, more) => ({
  ".env": "KEY=not-a-real-key",
  "driftgate.yaml": {
    targets: { candidate },
    cases: [{ input: "Hi", assertions: [{ type: "contains", value: "Hello" }], ...more }],
  },
});

/** The proxy of `HTTP_PROXY` is asked in the model's place, unless `NO_PROXY` names the model's host. */
export async function assertUsesProxy(run) {
  await using model = modelServer(() => "Hello");
  await using proxy = modelServer(() => "Hello");
  using folder = project(suiteOf({ kind: "prompt", text: "Greet.", provider: model.provider }));
  for (const NO_PROXY of ["", "127.0.0.1"]) {
    folder.env = { HTTP_PROXY: proxy.url, NO_PROXY };
    assertPassed(await run(folder, "run", "--json"));
    assert.deepEqual([proxy.requests.length, model.requests.length], [1, NO_PROXY ? 1 : 0]);
  }
}

async function askCloud(run, type, reply) {
  await using server = modelServer(() => reply([{ text: "Hello" }]));
  const provider = { type, model: "m", base_url: server.url, api_key_env: "KEY" };
  using folder = project(suiteOf({ kind: "prompt", text: "Greet.", provider }));
  return await run(folder, "run", "--json");
}

/** For each feature whose libraries stay out of the bundle, a run of one case that needs them. */
export const OPTIONAL_RUNS = {
  Gemini: (run) => askCloud(run, "gemini", geminiReply),
  Bedrock: (run) => askCloud(run, "bedrock", bedrockReply),
  async MCP(run) {
    const candidate = { kind: "agent", command: CALLER, mcp: true, tools: [{ name: "greet" }] };
    using folder = project(suiteOf(candidate, { input: [["greet", {}]], stubs: { greet: [{ result: "Hello" }] } }));
    // The agent runs on the tests' own Deno, and needs its cache.
    folder.env = { DENO_DIR: Deno.env.get("DENO_DIR") ?? "" };
    return await run(folder, "run", "--json");
  },
  ...!NO_VALKEY && {
    async "the queue"(run) {
      await using valkey = await startValkey();
      using folder = project(suiteOf({ kind: "agent", command: ["echo", '{"output": "Hello"}'] }));
      await using _worker = await startWorker(folder, valkey.url);
      return await run(folder, "run", "--json", "--queue", valkey.url);
    },
  },
};
