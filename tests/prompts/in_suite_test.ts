import assert from "node:assert/strict";
import { openRegistry, renderPrompt } from "../../prompts/mod.ts";
import { project } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";

/** A project whose targets `v1`, `v2`… are the given versions of one prompt. */
async function withVersions(bodies, { provider = { type: "mock" }, name = "Ada" } = {}) {
  const targets = bodies.map((_, i) => [`v${i + 1}`, { kind: "prompt", prompt: `support@${i + 1}` }]);
  const cases = [{ id: "a", variables: { name }, assertions: [{ type: "contains", value: "Hello" }] }];
  const folder = project({ "driftgate.yaml": { provider, targets: Object.fromEntries(targets), cases } });
  for (const body of bodies) {
    folder.write({ "body.txt": body });
    await folder.cli("prompt", "add", "support", "body.txt");
  }
  const verdicts = async () =>
    (await folder.cli("prompt", "list", "support", "--json")).json.versions.map((one) => one.eval?.verdict);
  return { ...folder, verdicts };
}

Deno.test("promoting a run in which nothing passed gives its version no pass", async () => {
  using folder = await withVersions(["Go away"]);
  await folder.cli("run", "-t", "v1");
  assert.match((await folder.cli("promote", "latest")).stdout, /Nothing passed/);
  assert.deepEqual(await folder.verdicts(), ["inconclusive"]);
});

Deno.test("a check between two versions gives both a result, and serving as the baseline lifts no block", async () => {
  using folder = await withVersions(["Hello ${name}", "Hello, ${name}", "Hello ${name}!"]);
  await folder.cli("check", "-t", "v2", "--baseline-target", "v1");
  assert.deepEqual(await folder.verdicts(), ["pass", "pass", undefined]);
  assert.equal((await folder.cli("prompt", "promote", "support", "--to", "2", "--by", "ops")).code, 0);
  assert.equal((await folder.cli("prompt", "rollback", "support", "--to", "1", "--by", "ops")).code, 0);

  folder.write({ "never.yaml": "rules: [{ id: never, each: cases, require: case.id != 'a' }]" });
  await folder.cli("check", "-t", "v3", "--baseline-target", "v1", "--policy", "never.yaml");
  await folder.cli("check", "-t", "v1", "--baseline-target", "v3");
  assert.deepEqual(await folder.verdicts(), ["pass", "pass", "block"]);
});

Deno.test("a version that is a list of messages is sent with its roles, and served as JSON", async () => {
  await using server = modelServer();
  const messages = (name) => [{ role: "system", content: "Be kind." }, { role: "user", content: `Hello ${name}` }];
  const name = 'A "B"\nC\\';
  using folder = await withVersions([JSON.stringify(messages("${name}"))], { provider: server.provider, name });
  assert.equal((await folder.cli("run", "-t", "v1")).code, 0);
  assert.deepEqual(server.requests[0].body.messages, messages(name));
  const { text } = await renderPrompt(openRegistry(folder.path("prompt-registry")), "support", { name });
  assert.deepEqual(JSON.parse(text), messages(name));
});

Deno.test("a Nunjucks version is rendered, and a check says that its variables differ", async () => {
  await using server = modelServer();
  const chat =
    "- { role: system, content: Be kind. }\n- { role: user, content: 'Hello {{name}}{{mark | default(1)}}' }";
  using folder = await withVersions(["Hello ${name}", chat], { provider: server.provider });
  const { code, stdout } = await folder.cli("check", "-t", "v2", "--baseline-target", "v1");
  assert.equal(code, 0, stdout);
  assert.match(stdout, /The variables of support@2 differ from those of support@1: it adds "mark"/);
  assert.deepEqual(server.requests.map(({ body }) => body.messages).find(({ length }) => length === 2), [
    { role: "system", content: "Be kind." },
    { role: "user", content: "Hello Ada1" },
  ]);
});

Deno.test("braces that would reach the model around a case's variable are refused, and other braces are text", async () => {
  using folder = await withVersions(["Hello {{ name }}, ${name}", "Hello: write {{tag}} for ${name}"]);
  const refused = await folder.cli("run", "-t", "v1");
  assert.equal(refused.code, 2);
  assert.match(refused.stderr, /"\{\{name\}\}" would be sent as it is[^]*\$\{name\}/);
  assert.equal((await folder.cli("run", "-t", "v2")).code, 0);
});

Deno.test("a promptfoo config names versions with registry://, and each side reads its own commit's alias", async () => {
  using folder = await withVersions(["Hello ${name}", "Bye {{name}}"]);
  const config = (...prompts) => ({
    "promptfooconfig.yaml": {
      prompts,
      providers: ["echo"],
      tests: [{ vars: { name: "Ada" }, assert: [{ type: "equals", value: "Hello Ada" }] }],
    },
  });
  const cli = (line) => folder.cli(...line.split(" "), "-c", "promptfooconfig.yaml");
  folder.write(config("registry://support@current", { id: "registry://support@2", label: "next" }));
  assert.equal((await cli("check -t next --baseline-target support-current")).code, 1);
  assert.deepEqual(await folder.verdicts(), ["pass", "block"]);

  folder.write(config("registry://support@curent"));
  assert.match((await cli("run")).stderr, /^promptfooconfig.yaml:1:\d+: Cannot find alias[^]*"current"/);

  folder.write(config("registry://support@current"));
  for (const line of ["init -b main", "add .", "commit -m Base"]) await folder.git(...line.split(" "));
  await folder.cli(..."prompt promote support --to 2 --by ops --force --reason test".split(" "));
  assert.match((await cli("check --against main")).stdout, /^BLOCK[^]*1 regressed/);
});
