import assert from "node:assert/strict";
import { join } from "node:path";
import { against, repository } from "../../gate/two_commits.ts";
import { project, ROOT } from "../../support/cli.ts";
import { modelServer } from "../../support/model_server.ts";
import { which } from "../../support/programs.ts";

const needsPython = { ignore: !which("python3") };
const CONFIG = "promptfooconfig.yaml";
const saysYes = { vars: { q: "a" }, assert: [{ type: "equals", value: "yes" }] };
const tallies = ({ runs }) => runs.map(({ target, passed, failed }) => [target, passed, failed]);

Deno.test("providers, prompts and tests in scripts are called as promptfoo calls them", needsPython, async () => {
  using folder = project();
  folder.env.PYTHONDONTWRITEBYTECODE = "1";
  const run = async (name) =>
    tallies((await folder.cli("run", "--all", "--json", "-c", join(ROOT, "tests/suite/promptfoo/scripts", name))).json);
  assert.deepEqual(await run("providers.yaml"), [["plain", 5, 0], ["async", 5, 0], ["class", 5, 0]]);
  assert.deepEqual(await run("prompts.yaml"), [["polite", 1, 0], ["program", 1, 0], ["chat", 1, 0]]);
});

Deno.test("a provider's error is no output, and its key is stored nowhere", async () => {
  const key = "pw-7f3a9c1e5b2d8e40";
  using folder = project({
    [CONFIG]: {
      providers: [{ id: "file://agent.js", config: { apiKey: key } }],
      tests: [{ vars: { prompt: "a" }, assert: [{ type: "not-contains", value: "refund" }] }],
    },
    "agent.js": `module.exports = class {
      constructor(options) { this.callApi = () => ({ output: "", error: "refused " + options.config.apiKey }); }
    };`,
  });
  const { code, json } = await folder.cli("run", "--json");
  assert.notEqual(code, 0);
  const stored = folder.read(`.driftgate/runs/${json.runs[0].id}.jsonl`);
  assert.match(stored, /it reported an error: refused /);
  assert.ok(!stored.includes(key));
});

Deno.test("a script's messages reach the model, a variable stays data, and the cache follows the prompt", async () => {
  await using server = modelServer();
  using folder = project({
    [CONFIG]: {
      prompts: ["file://prompt.js"],
      providers: [{ id: "openai:chat:m", config: { apiBaseUrl: server.url, apiKey: "none" } }],
      tests: [{ vars: { q: '{{ 6 * 7 }} {% "', name: 'B"o' }, assert: [{ type: "contains", value: "6 * 7" }] }],
    },
    "prompt.js": `module.exports = ({ vars }) =>
      [{ role: "system", content: require("./rule.json") + " {{name}}" }, { role: "user", content: vars.q }];`,
  });
  for (const rule of ["Greet", "Greet", "Thank"]) {
    folder.write({ "rule.json": `"${rule}"` });
    const { code, stdout, stderr } = await folder.cli("run", "--cache");
    assert.equal(code, 0, stdout + stderr);
  }
  assert.deepEqual(
    server.requests.map(({ body }) => body.messages.map(({ content }) => content)),
    [['Greet B"o', '{{ 6 * 7 }} {% "'], ['Thank B"o', '{{ 6 * 7 }} {% "']],
  );
});

Deno.test("a script that is missing, fails or makes no tests is refused with its line", async () => {
  using folder = project({
    "s.js": `exports.none = () => []; exports.fails = () => { throw new Error("no table"); };
      exports.inline = [{ assert: [{ type: "javascript", value: () => false }] }]; // later`,
  });
  const refusals = [
    ["providers: [file://gone.py]", /gone\.py does not exist/],
    ["prompts: [file://s.js:nome]", /has no function "nome"[^]*did you mean "none"/],
    ["prompts: [file://s.js:later]", /has no function "later"/],
    ["tests: file://s.js:none", /gave no list of tests/],
    ["tests: file://s.js:fails", /made no tests: it raised Error: no table/],
    ["tests: file://s.js:inline", /"value" is a function/],
  ];
  for (const [line, message] of refusals) {
    const others = ["providers: [echo]", "prompts: [a]", "tests: [{}]"].filter((other) =>
      other.slice(0, 4) !== line.slice(0, 4)
    );
    folder.write({ [CONFIG]: [line, ...others].join("\n") });
    const { code, stderr } = await folder.cli("run");
    assert.equal(code, 2, stderr);
    assert.match(stderr, /^promptfooconfig\.yaml:1:/);
    assert.match(stderr, message);
  }
});

Deno.test("plan runs no script, and says what it could not count", async () => {
  using folder = project({
    [CONFIG]: { prompts: ["file://s.js", "{{q}}"], providers: ["file://s.js"], tests: "file://s.js" },
    "s.js": 'require("node:fs").writeFileSync("ran", "");',
  });
  const { code, stdout, stderr } = await folder.cli("plan");
  assert.equal(code, 0, stderr);
  assert.match(stdout + stderr, /a script's tests count as one/);
  assert.throws(() => folder.read("ran"));
});

Deno.test("under --against, providers and prompts are each side's own, and tests the base's", needsPython, async () => {
  const before = {
    "lib/asking.py": 'WORD = "y"',
    "lib/answering.py": 'WORD = "es"',
    "lib/expecting.py": `TESTS = [${JSON.stringify(saysYes)}]`,
  };
  using folder = await repository({
    [CONFIG]: { confirm: 0, prompts: ["file://s.py:ask"], providers: ["file://s.py"], tests: "file://s.py" },
    "s.py": `import answering, asking, expecting
def ask(context): return asking.WORD
def call_api(prompt, options, context): return {"output": prompt + answering.WORD}
def generate_tests(): return expecting.TESTS`,
    ".gitignore": "__pycache__\n.driftgate",
    ...before,
  });
  Object.assign(folder.env, { PYTHONPATH: folder.path("lib"), PYTHONDONTWRITEBYTECODE: "1" });
  assert.equal((await against(folder)).code, 0);
  const edits = [
    { "lib/asking.py": 'WORD = "n"' },
    { "lib/answering.py": 'WORD = "uk"', "lib/expecting.py": before["lib/expecting.py"].replace("yes", "yuk") },
  ];
  for (const edit of edits) {
    folder.write({ ...before, ...edit });
    const { code, stdout } = await against(folder);
    assert.equal(code, 1, stdout);
    assert.match(stdout, /no-regressions/);
  }
});

Deno.test("a prompt script that cannot run in the base's checkout gives no pass", async () => {
  using folder = await repository({
    [CONFIG]: { prompts: ["file://prompt.js"], providers: ["echo"], tests: [saysYes] },
    "prompt.js": 'module.exports = () => require("./built.json");',
    "built.json": '"yes"',
    ".gitignore": "built.json",
  });
  const { code, stdout, stderr } = await folder.cli("check", "--against", "main");
  assert.notEqual(code, 0);
  assert.match(stdout + stderr, /Cannot make the prompt/);
});
