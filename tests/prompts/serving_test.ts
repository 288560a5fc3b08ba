import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { addVersion, exportPrompts, renderPrompt } from "../../prompts/mod.ts";
import { exec, project, ROOT } from "../support/cli.ts";
import { driftgateOnPath, which } from "../support/programs.ts";
import { registryOf } from "./support.ts";

Deno.test("the Python service of the example picks up a rollback", { ignore: !which("python3") }, async () => {
  using bin = driftgateOnPath();
  using folder = project();
  cpSync(join(ROOT, "examples/python-service"), folder.dir, { recursive: true });
  const [release, rollBack] = folder.read("README.md").match(/(?<=```sh\n)[^`]+/g);
  async function follow(script) {
    const { code, stdout, stderr } = await exec(["bash", "-ec", script], { cwd: folder.dir, env: { PATH: bin.PATH } });
    assert.equal(code, 0, stdout + stderr);
  }

  await follow(release);
  const options = { args: ["service.py", "prompts.json", "0"], cwd: folder.dir, stdout: "piped", stderr: "null" };
  await using service = new Deno.Command("python3", options).spawn();
  let printed = "";
  for await (const text of service.stdout.pipeThrough(new TextDecoderStream())) {
    if ((printed += text).endsWith("\n")) break;
  }
  const url = `${printed.match(/http\S+/)}/triage/current`;
  const ask = async (values) => (await fetch(url, { method: "POST", body: JSON.stringify(values) })).json();
  const values = { product: { é: [1, null] }, question: 'Say "{{product}}"\n\\' };
  folder.write({ "values.json": values });
  async function assertServes(version, days) {
    const { messages } = (await folder.cli("prompt", "render", "triage", "--values", "values.json", "--json")).json;
    assert.deepEqual(await ask(values), { version, messages });
    assert.match(messages[0].content, days);
    assert.deepEqual(messages[1], { role: "user", content: values.question });
  }

  await assertServes(2, /90 days/);
  await follow(rollBack);
  await assertServes(1, /30 days/);
  assert.match((await ask({ product: "Acme" })).error, /question/);
});

Deno.test("joining an export's parts gives what renderPrompt gives", async () => {
  using folder = await registryOf();
  const chat = (content) => JSON.stringify([{ role: "user", content: [{ type: "text", text: content }] }]);
  const bodies = ["${a}$${b} \\${a} \\\\${b}", "{{a}} {#no#}{% raw %}{{b}}{% endraw %} {{- b }}", "None"];
  const all = [...bodies, chat('"${a}" ${b}'), chat('"{{a}}" {{ b }}'), chat("{{a}}")];
  for (const [i, body] of all.entries()) await addVersion(folder.registry, `p${i}`, body);
  const { prompts } = await exportPrompts(folder.registry);
  const text = fc.array(fc.constantFrom('"', "\\", "\n", "${b}", "{{b}}", "é", "7")).map((parts) => parts.join(""));
  const property = fc.asyncProperty(fc.record({ a: text, b: text }), async (values) => {
    for (const [name, { current: { parts, chat } }] of Object.entries(prompts)) {
      const write = (value) => chat ? JSON.stringify(value).slice(1, -1) : value;
      const joined = parts.map((part) => part.variable ? write(values[part.variable]) : part).join("");
      assert.equal(joined, (await renderPrompt(folder.registry, name, values)).text);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 20 });
});

Deno.test("export has every alias, says which need an engine, and keeps the old file when it refuses", async () => {
  using folder = await registryOf("Hi ${name}", "Hi {{name | upper}}");
  await folder.main(..."promote triage --to 2 --alias staging --create --by a --force --reason r".split(" "));
  const file = folder.path("out/prompts.json");
  assert.match((await folder.main("export", "-o", file)).stderr, /^warning: triage@staging does more than fill in/);
  const written = folder.read("out/prompts.json");
  const { current, staging } = JSON.parse(written).prompts.triage;
  assert.deepEqual([current.version, current.parts], [1, ["Hi ", { variable: "name" }]]);
  assert.deepEqual([staging.syntax, staging.body, staging.parts], ["nunjucks", "Hi {{name | upper}}", undefined]);

  assert.equal((await folder.main("export", "-o", folder.path("driftgate.yaml"))).code, 2);
  folder.edit("versions/2.txt", (text) => `${text}!`);
  assert.equal((await folder.main("export", "-o", file)).code, 1);
  using empty = await registryOf();
  assert.match((await empty.main("export", "-o", file)).stderr, /the registry has no alias/);
  assert.equal(folder.read("out/prompts.json"), written);
});

Deno.test("render prints a version, and names the values that it lacks", async () => {
  using folder = await registryOf("Hi ${name}", "{{greeting}} {{name}}{% if vip %}!{% endif %}", "{{name.first()}}");
  folder.write({ "values.yaml": "name: Ada\ngreting: Yo" });
  const render = (reference) => folder.main("render", reference, "--values", folder.path("values.yaml"));
  assert.equal((await render("triage@current")).stdout, "Hi Ada\n");
  const { code, stderr } = await render("triage@2");
  assert.equal(code, 1);
  assert.match(stderr, /^MissingPromptValueError: .* no value for "greeting"\nhelp: is "greting" meant/);
  assert.equal((await render("triage@3")).code, 2);
});
