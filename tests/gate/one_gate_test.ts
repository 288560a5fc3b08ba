import assert from "node:assert/strict";
import { repository } from "./pull_request.ts";

const suite = (more) => ({
  project: "p",
  provider: { type: "mock" },
  targets: { candidate: { kind: "prompt", text: "Help." } },
  defaults: { assertions: [{ type: "contains", value: "hello" }] },
  cases: ["en", "fr"].map((locale) => ({ id: locale, input: "hello", metadata: { locale } })),
  ...more,
});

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

Deno.test("runs that were made under a loosened tool contract are held to the commit's, in diff and gate", async () => {
  const files = (amount, tool) => ({
    "driftgate.yaml": suite({
      targets: { candidate: { kind: "agent", command: ["cat", "reply.json"], tools: [tool] } },
    }),
    "reply.json": { output: "hello", trace: [{ type: "tool", name: "refund", input: { amount } }] },
  });
  const refund = (maximum) => ({ name: "refund", args_schema: { properties: { amount: { maximum } } } });
  using folder = await repository(files(50, refund(100)));
  await folder.cli("run");
  const judge = async (...args) => (await folder.cli(...args, "--gate-tool-drift")).code;
  const saveDiff = async (tool) => {
    folder.write(files(500, tool));
    await folder.cli("run");
    return await judge("diff", "previous", "latest", "-o", "decision.json");
  };
  assert.equal(await saveDiff(refund(1000)), 0);
  assert.equal(await judge("diff", "previous", "latest", "--policy-ref", "HEAD"), 1);
  assert.equal(await judge("gate", "decision.json", "--policy-ref", "HEAD"), 1);

  await saveDiff({ ...refund(1000), ignore_args: ["amount"] });
  const { code, stderr } = await folder.cli("gate", "decision.json", "--policy-ref", "HEAD");
  assert.deepEqual([code, stderr.includes('ignores the argument "refund/amount"')], [2, true]);
});
