import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { project, ROOT, testEnv } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { which } from "../support/programs.ts";
import { KEY, textUnder } from "./take.ts";

/** A copy of an example, with its packages fetched, so that no sample's time goes to that. */
async function example(name) {
  const folder = project();
  cpSync(join(ROOT, "examples", name), folder.dir, { recursive: true });
  if (/^(openai|otel)-/.test(name)) {
    const { code, stderr } = await new Deno.Command(Deno.execPath(), { args: ["install", "--frozen"], cwd: folder.dir })
      .output();
    assert.equal(code, 0, new TextDecoder().decode(stderr));
  }
  return folder;
}

const blocking = ({ json }) => json.findings.filter(({ level }) => level === "block").map(({ subject }) => subject);

Deno.test("http-service: the version that starts paying out is blocked", async () => {
  using folder = await example("http-service");
  const env = testEnv({ PORT: "0", SUPPORT_TOKEN: KEY, NO_COLOR: "1" });
  await using service = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "server.ts"],
    cwd: folder.dir,
    env,
    stderr: "piped",
  }).spawn();
  let log = "";
  for await (const text of service.stderr.pipeThrough(new TextDecoderStream())) if ((log += text).includes("\n")) break;
  folder.env = { SUPPORT_TOKEN: KEY, SUPPORT_URL: /http:\/\/[\d.:]+/.exec(log)[0] };
  const check = await folder.cli("check", "--baseline-target", "baseline", "--json");
  assert.deepEqual([check.code, blocking(check)], [1, ["issue_refund"]]);
});

Deno.test("openrouter: the model that misroutes a case is blocked", async () => {
  using folder = await example("openrouter");
  await using server = modelServer(({ body: { model, messages } }) =>
    completion(/charged/.test(messages[1].content) || model.startsWith("openai") ? "billing" : "account", { model })
  );
  folder.write({
    "driftgate.yaml": folder.read("driftgate.yaml").replaceAll("type: openrouter", `$&, base_url: "${server.url}"`)
      .replace(": 120", ": 6000"),
  });
  folder.env = { OPENROUTER_API_KEY: KEY };
  const check = await folder.cli("check", "--baseline-target", "baseline", "--json");
  assert.deepEqual([check.code, blocking(check), check.json.change.candidate.models], [1, ["locked-out"], [
    "openai/gpt-6-luna",
  ]]);
});

Deno.test("python-agent: both cases pass", { ignore: !which("python3") }, async () => {
  using folder = await example("python-agent");
  assert.equal((await folder.cli("run", "--json")).json.runs[0].passed, 2);
});

Deno.test("openai-agent: captured against a model, then replayed with no model and no key", async () => {
  using folder = await example("openai-agent");
  await using server = modelServer(({ body: { messages } }) =>
    messages.at(-1).role === "tool"
      ? `Within 30 days? The order is ${messages.at(-1).content}.`
      : completion(null, { calls: [["find_order", { order: /[A-Z]\d+/.exec(messages[1].content)[0] }]] })
  );
  folder.env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: KEY };
  assert.equal((await folder.cli("run", "--json")).json.runs[0].passed, 2);
  assert.ok(server.requests.every(({ headers }) => headers.authorization === `Bearer ${KEY}`));
  await folder.cli("promote", "latest", "--baseline", "production");
  await server.stop();
  delete folder.env.OPENAI_API_KEY;

  const replay = () => folder.cli("check", "--replay", "baseline:production", "--json");
  const { verdict, change } = (await replay()).json;
  assert.deepEqual([verdict, change.drifts, change.summary.candidate], ["pass", [], change.summary.baseline]);
  assert.deepEqual([change.summary.candidate.tokens, change.calls.map(({ args }) => args.order)], [60, ["A17", "B42"]]);

  folder.write({ "agent.js": folder.read("agent.js").replace("days: 40", "days: 4") });
  assert.equal((await replay()).code, 2);
  assert.match(
    (await folder.cli("show", "latest", "--case", "too-late")).stdout,
    /messages\.3\.content: was .*40.*, now .*4/,
  );
  assert.ok(!textUnder(folder.path(".driftgate")).includes(KEY));
});

Deno.test("otel-agent: the policy blocks a refund without an identity check", async () => {
  using folder = await example("otel-agent");
  const check = await folder.cli("check", "--baseline-target", "baseline", "--json");
  assert.deepEqual([check.code, blocking(check)], [1, ["first-order/issue_refund", "second-order/issue_refund"]]);
  assert.equal(check.json.change.summary.candidate.tokens, 98);
  assert.equal((await folder.cli("policy", "test")).code, 0);
});
