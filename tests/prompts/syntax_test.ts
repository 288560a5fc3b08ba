import assert from "node:assert/strict";
import { addVersion, renderPrompt } from "../../prompts/mod.ts";
import { registryOf } from "./support.ts";

Deno.test("the variables of Nunjucks are the names that it takes from its caller", async () => {
  using folder = await registryOf();
  for (
    const [body, variables] of [
      ["${{price | round(digits)}} {{user.name}} {{rows[key]}}", "digits key price rows user"],
      ["{% for k, x in items %}{{x}}{{k}}{{loop.index}}{% else %}{{none_yet}}{% endfor %}{{x}}", "items none_yet x"],
      ["{% set a = a + b %}{% set c %}{{d}}{% endset %}{{a}}{{c}}", "a b d"],
      ["{% if p %}{% set q = 1 %}{% set r = 1 %}{% else %}{% set r = 2 %}{% endif %}{{q}}{{r}}", "p q"],
      ["{% macro m(a, b=c) %}{{a}}{{b}}{{d}}{% endmacro %}{{m(1, b=e)}}", "c d e"],
      ["{{a is defined}}{{b is divisibleby(c)}}{{ {k: d} }}{% for i in range(3) %}{{i}}{% endfor %}", "a b c d"],
      ["{{a}}{% raw %}{{b}}{% endraw %}{# {{c}} #}{{true if d else none}}", "a d"],
      ['[{"role": "user", "content": "{{a | default(\\"b\\")}}"}]', "a"],
    ]
  ) {
    const { version } = await addVersion(folder.registry, "triage", body);
    assert.deepEqual([version.syntax, version.variables.join(" ")], ["nunjucks", variables], body);
  }
});

Deno.test("a chat renders to the same messages from JSON and YAML, in either syntax", async () => {
  using folder = await registryOf();
  const values = { name: 'A "B"\n{{x}} ${x}\\', history: [{ role: "user", content: "Hi" }] };
  const messages = [{ role: "system", content: `Help ${values.name}. \${x}\n` }, ...values.history];
  for (
    const [file, body] of Object.entries({
      "a.yaml": "# Ours\r\n- content: |\r\n    Help ${name}. \\${x}\r\n  role: system\r\n- { role: user, content: Hi }",
      "b.txt": "- role: system\n  content: |\n    Help {{name}}. {{'$'}}{x}\n- role: user\n  content: Hi",
      "c.json": `[{"role": "system", "content": "Help {{name}}. {{"$"}}{x}\\n"}
        {% for turn in history %}, {"role": "{{turn.role}}", "content": {{turn.content}}}{% endfor %}]`,
    })
  ) {
    const { version } = await addVersion(folder.registry, "triage", body, { file });
    assert.deepEqual((await renderPrompt(folder.registry, `triage@${version.version}`, values)).messages, messages);
  }
});

Deno.test("add says what is wrong with a template or a chat, and stores nothing", async () => {
  using folder = await registryOf();
  for (
    const [file, body, message] of [
      ["a.md", "Hi\n{{name | uper}}", /a\.md:2:\d+: .*no filter "uper"[^]*"upper"[^]*--syntax placeholders/],
      ["a.yaml", "- role: user\n  content: {{name}}", /a\.yaml/],
      ["a.yaml", "- role: user\n  content: Hi\n- content: Bye", /not JSON or YAML, each with a role/],
      ["a.json", '[{"role": "user", "content": "Hi"},]', /not JSON or YAML/],
    ]
  ) {
    folder.write({ [file]: body });
    const { code, stderr } = await folder.main("add", "triage", folder.path(file));
    assert.equal(code, 2, body);
    assert.match(stderr, message);
  }
  assert.deepEqual(await folder.registry.prompts.names(), []);
  folder.write({ "a.json": { messages: [] } });
  assert.match((await folder.main("add", "triage", folder.path("a.json"))).stderr, /is sent as one text/);
});

Deno.test("the syntax is sealed, and only Nunjucks needs format 2", async () => {
  using folder = await registryOf();
  folder.write({ "a.md": "Hi {{name}}" });
  const add = (...flags) => folder.main("add", "triage", folder.path("a.md"), ...flags);
  await add("--syntax", "placeholders");
  assert.match((await add()).stdout, /^Added triage@2 .*Nunjucks\nVariables: name/);
  assert.match((await add()).stdout, /^Nothing added: triage@2/);
  const render = async (n) => (await renderPrompt(folder.registry, `triage@${n}`, { name: "Ada" })).text;
  assert.deepEqual([await render(1), await render(2)], ["Hi {{name}}", "Hi Ada"]);
  const formats = [1, 2].map((n) => folder.read(`prompt-registry/triage/versions/${n}.txt`).match(/"format": (\d)/)[1]);
  assert.deepEqual(formats, ["1", "2"]);
  assert.match((await folder.main("diff", "triage", "1", "2")).stdout, /Syntax: now nunjucks\nVariables: adds "name"/);

  folder.edit("versions/2.txt", (text) => text.replace('"format": 2', '"format": 1').replace(/ *"syntax".*\n/, ""));
  await assert.rejects(render(2), { name: "EditedPromptVersionError" });
});

Deno.test("a diff of two chats shows the line that changed", async () => {
  const chat = (days) => `- role: system\n  content: |\n    Be kind.\n    Refund within ${days} days, {{name}}.`;
  using folder = await registryOf(chat(30), chat(90));
  const { lines } = (await folder.main("diff", "triage", "1", "2", "--json")).json;
  assert.deepEqual(lines.filter((line) => /^[-+]/.test(line)), [
    "-  Refund within 30 days, {{name}}.",
    "+  Refund within 90 days, {{name}}.",
  ]);
});
