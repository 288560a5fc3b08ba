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
