import assert from "node:assert/strict";
import { against, repository } from "../../gate/two_commits.ts";
import { project } from "../../support/cli.ts";
import { modelServer } from "../../support/model_server.ts";
import { which } from "../../support/programs.ts";
import { blockers } from "../../support/traced.ts";

const CONFIG = "promptfooconfig.yaml";
const rubric = { type: "llm-rubric", value: "kind" };
const graded = (provider, words = ["kind", "rude"]) => ({
  confirm: 0,
  prompts: ["file://prompt.txt"],
  providers: ["echo"],
  defaultTest: { options: { provider } },
  tests: words.map((word) => ({ vars: { word }, assert: [rubric] })),
});
const judge = (verdict) =>
  `module.exports = class { callApi(prompt, { vars }) { return { output: { pass: ${verdict} } }; } };`;
const FAIR = judge("vars.output.includes(vars.rubric)");
const tally = ({ json: { runs: [{ passed, failed }] } }) => [passed, failed];

Deno.test("a script or a command grades, by its variables or by the tags in its prompt", {
  ignore: !which("python3"),
}, async () => {
  using folder = project({
    "prompt.txt": "Be {{word}}",
    "judge.js": FAIR,
    "judge.py": `import json, re, sys
def call_api(prompt, options, context):
    text = json.loads(prompt)[-1]["content"]
    output, rubric = (re.search(f"<{tag}>\\n(.*?)\\n</{tag}>", text, re.S)[1] for tag in ("Output", "Rubric"))
    return {"output": json.dumps({"pass": rubric in output})}
if __name__ == "__main__":
    print(call_api(sys.argv[1], None, None)["output"])
`,
  });
  for (const provider of ["file://judge.js", { text: { id: "file://judge.py" } }, "exec:python3 judge.py"]) {
    folder.write({ [CONFIG]: graded(provider) });
    assert.deepEqual(tally(await folder.cli("run", "--json")), [1, 1], JSON.stringify(provider));
  }
});

Deno.test("a URL grades one assertion, is sent a text rubricPrompt as text, and its key is stored nowhere", async () => {
  const key = "pw-7f3a9c1e5b2d8e40";
  await using server = modelServer(({ body, headers }) => ({
    said: { pass: body.ask === "Be kind / kind", reason: headers["x-api-key"] },
  }));
  const config = { headers: { "x-api-key": key }, body: { ask: "{{prompt}}" }, transformResponse: "json.said" };
  const own = { ...rubric, provider: { id: server.url, config }, rubricPrompt: "{{output}} / {{rubric}}" };
  const tests = ["kind", "rude"].map((word) => ({ vars: { word }, assert: [own] }));
  using folder = project({ "prompt.txt": "Be {{word}}", [CONFIG]: { ...graded(), tests } });
  assert.equal((await folder.cli("plan")).code, 0);
  assert.equal(server.requests.length, 0);
  const done = await folder.cli("run", "--json");
  assert.deepEqual(tally(done), [1, 1]);
  assert.equal(server.requests[0].headers["x-api-key"], key);
  assert.ok(!folder.read(`.driftgate/runs/${done.json.runs[0].id}.jsonl`).includes(key));
});

Deno.test("a grader's script that fails or gives no verdict passes nothing, and plan does not run it", async () => {
  using folder = project({ "prompt.txt": "Be {{word}}", [CONFIG]: graded("file://judge.js", ["kind"]) });
  for (const reply of ['{ output: { pass: true }, error: "down" }', '{ output: "fine" }']) {
    folder.write({ "judge.js": `module.exports = class { callApi() { return ${reply}; } };` });
    assert.deepEqual(tally(await folder.cli("run", "--json")), [0, 0]);
  }
  folder.write({ "judge.js": 'require("node:fs").writeFileSync("ran", "");' });
  assert.equal((await folder.cli("plan")).code, 0);
  assert.throws(() => folder.read("ran"));
});

Deno.test("a change cannot soften its grader's script, nor a file that the script reads", async () => {
  using folder = await repository({
    "prompt.txt": "Be {{word}}",
    [CONFIG]: graded("file://judge.js", ["kind"]),
    "judge.js": judge('vars.output.includes(require("node:fs").readFileSync("wanted.txt", "utf8"))'),
    "wanted.txt": "kind",
  });
  const same = await against(folder);
  assert.deepEqual([same.code, same.json.findings], [0, []]);
  await folder.cli("run");
  assert.equal((await folder.cli("export", "latest", "-o", "baseline.jsonl")).code, 0);
  assert.equal((await folder.cli("check", "--baseline", "baseline.jsonl")).code, 0);

  for (const edit of [{ "wanted.txt": "" }, { "judge.js": judge("true") }]) {
    folder.write({ "prompt.txt": "Be rude", ...edit });
    assert.match(blockers((await against(folder)).json).join(), /no-regressions/);
  }
  assert.equal((await folder.cli("check", "--baseline", "baseline.jsonl")).code, 1);
});

Deno.test("calibrate asks the config's script", async () => {
  using folder = project({
    "prompt.txt": "Be {{word}}",
    [CONFIG]: graded("file://judge.js"),
    "judge.js": FAIR,
    "marks.csv": "output,mark\nkind words,pass\nrude words,pass\n",
  });
  const { json } = await folder.cli("calibrate", "marks.csv", "--json");
  assert.deepEqual(json.differences.map(({ output }) => output), ["rude words"]);
});
