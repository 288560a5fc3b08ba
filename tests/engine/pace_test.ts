import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { atOnce, oneAtATime, perWindow, tokenBucket } from "../../bench/support/strained_model.ts";
import { project } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";

/** Runs `cases` prompts on a model under that strain, and counts what it saw. */
async function runOn(strain, { cases = 100, suite = {}, provider = {}, files = {} } = {}) {
  const seen = { now: 0, most: 0, refused: 0 };
  await using model = modelServer(async () => {
    seen.most = Math.max(seen.most, ++seen.now);
    const wait = await strain();
    seen.now--;
    if (wait === undefined) return "yes";
    seen.refused++;
    return Response.json({ error: { message: "Slow down" } }, {
      status: 429,
      headers: { "retry-after-ms": `${wait}` },
    });
  });
  using folder = project({
    ...files,
    "driftgate.yaml": {
      targets: { candidate: { kind: "prompt", text: "Hi", provider: { ...model.provider, ...provider } } },
      cases: Array.from({ length: cases }, (_, i) => ({ input: `${i}` })),
      ...suite,
    },
  });
  const { json, stderr } = await folder.cli("run", "--json");
  assert.equal(json?.runs?.[0].passed, cases, stderr);
  return { ...seen, requests: model.requests.length };
}

Deno.test("more requests are in flight while a model keeps up", async () => {
  const { most } = await runOn(() => sleep(400), { cases: 150 });
  assert.ok(most > 16 && most <= 64, `${most}`);
});

Deno.test("a model that was slow to load does not hold back the requests after that", async () => {
  let asked = 0;
  const { most } = await runOn(() => sleep(++asked <= 8 ? 6000 : 300));
  assert.ok(most > 8, `${most}`);
});

Deno.test("a stated concurrency, and anything that judges latency, keep the number fixed", async () => {
  const rule = { id: "quick", require: "has(summary.candidate.latency_p95_ms)" };
  const settings = [
    { suite: { concurrency: 8 } },
    {
      suite: { defaults: { assertions: [{ type: "assert_set", assert: [{ type: "latency", threshold: 9e6 }] }] } },
    },
    { suite: { policy: "p.yaml" }, files: { "p.yaml": { version: 1, rules: [rule] } } },
  ];
  const runs = await Promise.all(settings.map((more) => runOn(() => sleep(300), { cases: 32, ...more })));
  for (const { most } of runs) assert.ok(most <= 8, `${most}`);
});

Deno.test("a model that answers one at a time causes no time-out", async () => {
  const { most, requests } = await runOn(oneAtATime(50), { provider: { timeout_ms: 1500 } });
  assert.equal(requests, 100);
  assert.ok(most <= 16, `${most}`);
});

Deno.test("a model with a rate limit refuses at most one request in twenty", async () => {
  // Each is too strict even for eight at a time.
  const strains = [perWindow(20, 1000, 250), tokenBucket(20, 250), atOnce(7, 250)];
  const runs = await Promise.all(strains.map((strain) => runOn(strain, { cases: 200 })));
  for (const { refused, requests } of runs) assert.ok(refused > 0 && refused <= requests / 20, `${refused}`);
});

Deno.test("a service that grades keeps the number fixed", async () => {
  let [now, most] = [0, 0];
  await using model = modelServer(async () => {
    most = Math.max(most, ++now);
    await sleep(300);
    now--;
    return "yes";
  });
  await using grader = modelServer(() => ({ pass: true, score: 1 }));
  using folder = project({
    "promptfooconfig.yaml": {
      prompts: ["{{n}}"],
      providers: [{ id: "openai:chat:m", config: { apiBaseUrl: `${model.url}/v1`, apiKey: "none" } }],
      defaultTest: {
        options: { provider: { id: grader.url, config: { method: "POST", body: { text: "{{prompt}}" } } } },
        assert: [{ type: "llm-rubric", value: "Agrees" }],
      },
      tests: Array.from({ length: 32 }, (_, n) => ({ vars: { n } })),
    },
  });
  const { json, stderr } = await folder.cli("run", "--json");
  assert.equal(json?.runs?.[0].passed, 32, stderr);
  assert.ok(most <= 8, `${most}`);
});
