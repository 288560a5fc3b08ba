import assert from "node:assert/strict";
import { project } from "../support/cli.ts";

const suite = (more) => ({
  project: "p",
  provider: { type: "mock" },
  targets: { candidate: { kind: "prompt", text: "Help." } },
  defaults: { assertions: [{ type: "contains", value: "hello" }] },
  cases: ["en", "fr"].map((locale) => ({ id: locale, input: "hello", metadata: { locale } })),
  ...more,
});

async function repository(files) {
  const folder = project(files);
  for (const args of [["init", "-q"], ["add", "."], ["commit", "-qm", "base"]]) await folder.git(...args);
  return folder;
}

Deno.test("diff, policy eval and gate see the same slices under --policy-ref", async () => {
  using folder = await repository({ "driftgate.yaml": suite({ slices: ["locale"] }) });
  folder.write({ "driftgate.yaml": suite({ slices: [] }) });
  await folder.cli("run");
  await folder.cli("run");
  const saved = await folder.cli("diff", "previous", "latest", "--json", "-o", "decision.json");
  assert.equal(saved.json.change.slices.length, 0);

  const trusting = (...args) => folder.cli(...args, "--policy-ref", "HEAD", "--json");
  const [diff, onRuns, onFile, gate] = await Promise.all([
    trusting("diff", "previous", "latest"),
    trusting("policy", "eval", "size(slices)", "previous", "latest"),
    trusting("policy", "eval", "size(slices)", "decision.json"),
    trusting("gate", "decision.json"),
  ]);
  assert.deepEqual([diff.json.change.slices.length, onRuns.json.value, onFile.json.value], [2, 2, 2]);
  assert.deepEqual(gate.json.change.slices, diff.json.change.slices);
});

Deno.test("both commits of a check share one rate limit", async () => {
  const first = Promise.withResolvers();
  let requests = 0;
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
    requests++;
    setTimeout(first.resolve, 300);
    return Response.json({ choices: [{ message: { content: "hello" }, finish_reason: "stop" }] });
  });
  const provider = { type: "openai-compatible", model: "m", base_url: `http://127.0.0.1:${server.addr.port}` };
  using folder = await repository({ "driftgate.yaml": suite({ provider, requests_per_minute: 1 }) });
  const check = folder.spawn("check", "--against", "HEAD");
  const ended = check.output();
  await Promise.race([first.promise, ended]);
  check.kill();
  await ended;
  assert.equal(requests, 1);
});
