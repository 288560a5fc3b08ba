import assert from "node:assert/strict";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { project } from "../support/cli.ts";
import { completion } from "../support/model_server.ts";
import { numbered } from "./take.ts";

const FAULTS = [
  (response) => response.writeHead(429, { "retry-after-ms": "20" }).end("{}"),
  (response) => response.writeHead(500).end("oops"),
  (response) => response.socket.destroy(),
  () => {},
  (response) => response.end(JSON.stringify({ error: { code: 502, message: "Provider returned error" } })),
];

Deno.test("2,000 cases on a failing server, killed twice and resumed, give the verdict of a calm run", async () => {
  const model = { stormy: false, requests: 0, onRequest() {} };
  const faultsOf = new Map();
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    if (!body) return;
    const [system, { content }] = JSON.parse(body).messages;
    model.onRequest(++model.requests);
    // Fewer faults in a row than there are attempts, so that the last run is sure to finish clean.
    if (
      model.stormy && model.requests % 5 === 0 &&
      faultsOf.set(content, (faultsOf.get(content) ?? 0) + 1).get(content) < 3
    ) {
      return FAULTS[model.requests / 5 % FAULTS.length](response);
    }
    response.end(
      JSON.stringify(completion(system.content === "new" && content.endsWith("00") ? "wrong" : `right ${content}`)),
    );
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  using _closing = { [Symbol.dispose]: () => server.close().closeAllConnections() };

  const provider = {
    type: "openai-compatible",
    model: "m",
    base_url: `http://127.0.0.1:${server.address().port}`,
    timeout_ms: 2000,
  };
  using folder = project({
    "prompt.md": "old",
    "driftgate.yaml": {
      ...{ project: "chaos", provider, concurrency: 100, cases: numbered(2000) },
      targets: { candidate: { kind: "prompt", file: "prompt.md" } },
      defaults: { assertions: [{ type: "contains", value: "right" }] },
    },
  });
  const run = async (...flags) => (await folder.cli("run", "--json", ...flags)).json.runs[0];
  const before = await run();
  folder.write({ "prompt.md": "new" });
  const calm = await run();

  model.stormy = true;
  for (const flags of [[], ["--resume"]]) {
    const cli = folder.spawn("run", ...flags);
    const last = model.requests + 800;
    model.onRequest = (number) => number === last && cli.kill("SIGKILL");
    assert.equal((await cli.output()).signal, "SIGKILL");
  }
  const resumedAt = model.requests;
  const stormy = await run("--resume");
  assert.ok(model.requests - resumedAt < 2000, "finished samples were kept");
  assert.deepEqual([stormy.passed, stormy.failed, stormy.errors], [1981, 19, 0]);

  const stored = folder.read(`.driftgate/runs/${stormy.id}.jsonl`).match(/(?<="output":"right q)\d+|"output":"wrong"/g);
  assert.deepEqual([stored.length, new Set(stored).size], [2000, 1981 + 1]);
  const [expected, actual] = await Promise.all(
    [calm, stormy].map(async ({ id }) => (await folder.cli("diff", before.id, id, "--json")).json),
  );
  assert.equal(expected.verdict, "block", JSON.stringify(expected).slice(0, 500));
  assert.deepEqual([actual.verdict, actual.findings, actual.rules], ["block", expected.findings, expected.rules]);
});
