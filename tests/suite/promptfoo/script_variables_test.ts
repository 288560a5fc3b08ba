import assert from "node:assert/strict";
import { against, repository } from "../../gate/two_commits.ts";
import { project } from "../../support/cli.ts";
import { which } from "../../support/programs.ts";
import { blockers } from "../../support/traced.ts";

const CONFIG = "promptfooconfig.yaml";
const config = (more) => ({ confirm: 0, prompts: ["{{context}}"], providers: ["echo"], ...more });
const wants = (value) => [{ type: "equals", value }];

Deno.test("a script makes a variable from its name, the prompt and the other variables", {
  ignore: !which("python3"),
}, async () => {
  using folder = project({
    [CONFIG]: config({
      defaultTest: { options: { transformVars: "({ ...vars })" } },
      tests: [
        { vars: { q: "file://q.txt", context: "file://find.py" }, assert: wants("context {{'{{context}}'}} a!") },
        { vars: { q: "b", context: "file://find.js" }, assert: wants("context b") },
        { vars: { context: "file://path.txt" }, assert: [{ type: "contains", value: "find.js" }] },
      ],
    }),
    "q.txt": "a!",
    "path.txt": "file://find.js",
    "find.py": `def get_var(name, prompt, others):\n    return {"output": f" {name} {prompt} {others['q']} "}\n`,
    "find.js": "module.exports = async (name, prompt, { q }) => ({ output: `${name} ${q}\\n` });",
  });
  const { json, stderr } = await folder.cli("run", "--json");
  assert.equal(json?.runs[0].passed, 3, stderr);
});

Deno.test("a variable that is not made stops the run, and plan runs no script", async () => {
  const tests = [{ vars: { context: "file://find.js" }, assert: [{ type: "not-contains", value: "x" }] }];
  using folder = project({ [CONFIG]: config({ prompts: ["A {{context}}", "B {{context}}"], tests }) });
  for (
    const [reply, message] of [
      ['{ error: "no index" }', /find.js made no "context": it reported no index/],
      ['"text"', /it returned "text", not \{output: TEXT\}/],
      ["{ output: prompt }", /made another "context" for each prompt/],
    ]
  ) {
    folder.write({ "find.js": `module.exports = (name, prompt) => (${reply});` });
    const { code, stderr } = await folder.cli("run", "--all");
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.equal((await folder.cli("plan")).code, 0);
});

Deno.test("a retriever that breaks is a regression, whether one test names it or all share it", async () => {
  const context = "file://find.js";
  const test = (vars) => ({ vars: { q: "refunds", ...vars }, assert: wants("30 days") });
  const shared = (tests) => ({ defaultTest: { vars: { context } }, tests });
  for (
    const [before, after] of [
      [{ tests: [test({ context })] }, { tests: [test({ context })] }],
      [shared([test()]), shared([test({ q: "refunds?" })])],
    ]
  ) {
    using folder = await repository({
      [CONFIG]: config(before),
      "find.js": 'module.exports = () => ({ output: require("./index.json") });',
      "index.json": '"30 days"',
    });
    folder.write({ [CONFIG]: config(after) });
    assert.equal((await against(folder)).code, 0);
    folder.write({ "index.json": '"90 days"' });
    assert.match(blockers((await against(folder)).json).join(), /no-regressions/);
  }
});
