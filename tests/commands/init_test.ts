import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { compileSchema } from "../../assertions/json_schema.ts";
import { parseYaml } from "../../base/lang/yaml.ts";
import { CORPUS, project, ROOT } from "../support/cli.ts";

/** The exit code of each command that init printed. */
async function follow(folder, { stdout }) {
  const codes = [];
  for (const [, args] of stdout.matchAll(/^ {2}driftgate (.*?) {2}/gm)) {
    codes.push((await folder.cli(...args.split(" "))).code);
  }
  return codes;
}

const trace = (...tools) =>
  JSON.stringify({ output: "Done.", trace: tools.map((name) => ({ type: "tool", name, input: {}, output: "ok" })) });
const workflowOf = (folder) => parseYaml(folder.read(".github/workflows/driftgate.yml"), "workflow").value;

Deno.test("init writes a project in which the commands that it prints do what it says", async () => {
  using folder = project({ "package.json": "{}", "chat.json": '[{"role": "user", "content": "Hi"}]' });
  assert.deepEqual(await follow(folder, await folder.cli("init")), [0, 1, 0]);
  folder.write({ "prompts/candidate.md": folder.read("prompts/candidate.md").replace(/.*30 days.*/, "") });
  assert.equal((await folder.cli("check", "--baseline-target", "baseline")).code, 1);

  for (const name of ["driftgate.yaml", "release.policy.yaml"]) {
    const text = folder.read(name);
    const validate = await compileSchema(JSON.parse(folder.read(/\$schema=(.*)/.exec(text)[1])));
    assert.equal(validate(parseYaml(text, name).value), undefined);
    assert.notEqual(validate(parseYaml(`${text}typo: 1`, name).value), undefined);
  }
});

Deno.test("init overwrites nothing", async () => {
  using folder = project({ "new/prompts/baseline.md": "mine" });
  assert.deepEqual((await folder.cli("init", "new", "--json")).json.kept, ["new/prompts/baseline.md"]);
  assert.equal(folder.read("new/prompts/baseline.md"), "mine");
  assert.equal((await folder.cli("init", "new")).code, 1);
});

Deno.test("init starts from a promptfoo config, and does not hide it", async () => {
  const config = (prompt) =>
    `prompts: ["${prompt}", "Say {{q}}"]\nproviders: [echo]\ntests: [{vars: {q: hi}, assert: [{type: contains, value: hi}]}]`;
  using folder = project({ "promptfooconfig.yaml": config("Answer {{q}}") });
  for (const args of [["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "base"]]) await folder.git(...args);
  const init = await folder.cli("init", "--github");
  assert.match(init.stdout, /2 targets and 1 case/);
  assert.throws(() => folder.read("driftgate.yaml"));
  assert.deepEqual(workflowOf(folder).jobs.gate.steps.at(-1).with, { args: "--all" });
  assert.deepEqual(await follow(folder, init), [0, 0]);
  folder.write({ "promptfooconfig.yaml": config("Answer") });
  assert.deepEqual(await follow(folder, init), [0, 1]);
});

Deno.test("init pairs two folders of traces, and its suite blocks a skipped check and a new write", async () => {
  using folder = project({
    "traces/after/refund.json": trace("getOrder", "issue_refund"),
    "traces/after/007.json": trace("getOrder"),
    "traces/before/refund.json": trace("getOrder", "issue_refund"),
    "traces/before/007.json": trace("getOrder"),
    "node_modules/x/a.json": trace("other"),
  });
  const init = await folder.cli("init");
  assert.match(init.stdout, /baseline is traces\/before\/.*candidate is traces\/after\//);
  assert.deepEqual(await follow(folder, init), [0, 0]);
  for (const changed of [trace(), trace("getOrder", "issue_refund")]) {
    folder.write({ "traces/after/007.json": changed });
    assert.equal((await folder.cli("check", "--baseline-target", "baseline")).code, 1);
  }
});

Deno.test("init makes one recording the target to promote", async () => {
  using folder = project({ "a.json": trace("find", "send"), "b.json": trace("find") });
  assert.deepEqual(await follow(folder, await folder.cli("init")), [0, 0, 0, 0]);
  folder.write({ "a.json": trace("send") });
  assert.equal((await folder.cli("check")).code, 1);
});

Deno.test("init on the tau2 pair finds its three regressions", { ignore: !existsSync(CORPUS) }, async () => {
  using folder = project();
  for (const name of ["tau2-airline-after.json", "tau2-airline-before.json"]) {
    symlinkSync(join(CORPUS, "trajectories", name), join(folder.dir, name));
  }
  await folder.cli("init");
  const { code, json } = await folder.cli("check", "--baseline-target", "baseline", "--json");
  assert.equal(code, 1);
  assert.equal(json.change.cases.filter(({ status }) => status === "regressed").length, 3);
});

Deno.test("init --github writes the example workflow, at the top of the repository", async () => {
  const suite = (label) =>
    `targets: {${label}: {kind: prompt, text: Hi, provider: {type: openai, model: m}}}\ncases: [{input: a}]`;
  using folder = project({ "driftgate.yaml": suite("agent"), "my evals/driftgate.yaml": suite('"${{ x }}: y"') });
  await folder.git("init");
  await folder.cli("init", "--github");
  const example = Deno.readTextFileSync(join(ROOT, "examples/ci/github.yml"));
  assert.equal(folder.read(".github/workflows/driftgate.yml"), example.replace(/^#.*\n/, ""));

  assert.equal((await folder.cli("init", "my evals", "--github", "--json")).json.kept.length, 1);
  Deno.removeSync(join(folder.dir, ".github"), { recursive: true });
  await folder.cli("init", "my evals", "--github");
  assert.deepEqual(workflowOf(folder).jobs.gate.steps.at(-1).with, {
    target: "${{ '${{' }} x }}: y",
    "working-directory": "my evals",
  });
});

Deno.test("the workflow passes the keys of an assertion's own grader and of a service, and none that is written out", async () => {
  using folder = project({
    "promptfooconfig.yaml": {
      providers: [
        { id: "http://127.0.0.1:9/ask", config: { headers: { Authorization: "Bearer {{env.SHOP_TOKEN}}" } } },
        { id: "openai:chat:m", config: { apiBaseUrl: "http://127.0.0.1:9", apiKey: "not-needed" } },
      ],
      tests: [{ vars: { prompt: "a" }, assert: [{ type: "llm-rubric", value: "Kind", provider: "anthropic:claude" }] }],
    },
  });
  await folder.git("init", "-q", "-b", "main");
  assert.equal((await folder.cli("init", "--github")).code, 0);
  const names = folder.read(".github/workflows/driftgate.yml").match(/(?<=secrets\.)\w+/g);
  assert.deepEqual(names, ["ANTHROPIC_API_KEY", "SHOP_TOKEN"]);
});
