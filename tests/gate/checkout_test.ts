import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { modelServer } from "../support/model_server.ts";
import { saying } from "../support/traced.ts";
import { against, assertRefused, assertRegression, commit, repository, sh, suiteOf } from "./two_commits.ts";

const CAT = suiteOf(["cat", "reply.json"]);
const REWRITTEN = `targets:\n  agent:\n    kind: agent\n    command: [cat, reply.json]\ncases:
  - id: other\n    input: Something else\n    assertions: [{ type: contains, value: "no" }]\n`;

Deno.test("the commit's suite and policy are followed through a move", async (t) => {
  const moves = {
    "the file, not staged": ["mv evals/suite.yaml evals/new.yaml", "evals/new.yaml"],
    "its folder, staged": ["git mv evals tests", "tests/suite.yaml"],
    "its folder, not staged": ["mkdir a && mv evals a/b", "a/b/suite.yaml"],
    "with a new name and text": ["mv evals tests && mv tests/suite.yaml tests/new.yaml", "tests/new.yaml", REWRITTEN],
  };
  for (const [name, [move, config, text]] of Object.entries(moves)) {
    await t.step(name, async () => {
      using folder = await repository({
        "evals/suite.yaml": JSON.stringify({ ...CAT, project: undefined, policy: "policy.yaml" }, null, 2),
        "evals/policy.yaml": "rules: [{ id: the-commits-rule, require: 'true' }]",
        "evals/reply.json": { output: "yes" },
      });
      await sh(folder, move);
      folder.write({ [config.replace(/\w+\.yaml/, "reply.json")]: { output: "no" }, ...text && { [config]: text } });
      const status = await sh(folder, "git status --porcelain");
      const { code, stdout } = await against(folder, "-c", config, "--policy-ref", "main");
      assert.equal(code, 1, stdout);
      assert.match(stdout, /the-commits-rule/);
      assert.equal(await sh(folder, "git status --porcelain"), status);
      assert.equal((await folder.cli("policy", "check", "-c", config, "--policy-ref", "main")).code, 0);
    });
  }
});

Deno.test("a baseline file that moved with its suite is read as the commit had it", async () => {
  using folder = await repository({ "evals/suite.yaml": CAT, "evals/reply.json": { output: "yes" } });
  await folder.cli("run", "-c", "evals/suite.yaml");
  await folder.cli("export", "latest", "-o", "evals/baseline.jsonl");
  await commit(folder);
  await sh(folder, "mv evals tests");
  const check = ["check", "-c", "tests/suite.yaml", "--baseline", "tests/baseline.jsonl", "--policy-ref", "main"];
  assert.equal((await folder.cli(...check)).code, 0);
  folder.write({ "tests/reply.json": { output: "no" } });
  assert.equal((await folder.cli(...check)).code, 1);
});

Deno.test("--policy-ref needs no setup for a dataset that git ignores, but --against does", async () => {
  const suite = { ...CAT, cases: [{ file: "data/cases.json" }] };
  const files = { ".gitignore": "data", "data/cases.json": CAT.cases, "reply.json": { output: "yes" } };
  using folder = await repository({ ...files, "driftgate.yaml": suite });
  await folder.cli("run");
  await folder.cli("promote", "latest");
  assert.equal((await folder.cli("check", "--policy-ref", "main")).code, 0);
  await assertRefused(folder, /^driftgate\.yaml:1:\d+: At main: .*cases\.json[^]*--setup/);
});

Deno.test("a suite with another of the usual names does not shadow the commit's", async () => {
  using folder = await repository({ "promptdiff.config.yml": CAT, "reply.json": { output: "yes" } });
  folder.write({ "driftgate.yaml": REWRITTEN, "reply.json": { output: "no" } });
  assert.equal((await against(folder)).code, 1);

  folder.write({ "driftgate.yaml": CAT, "promptdiff.config.yml": REWRITTEN, "reply.json": { output: "yes" } });
  await commit(folder);
  await sh(folder, "rm driftgate.yaml");
  folder.write({ "reply.json": { output: "no" } });
  assert.equal((await against(folder)).code, 1);
});

const SUBMODULE = "git -c protocol.file.allow=always submodule --quiet";

async function withSubmodule(prompts) {
  const folder = await repository({
    "driftgate.yaml": suiteOf([], {
      targets: { agent: { kind: "prompt", file: "prompts/support.md", provider: { type: "mock" } } },
      cases: [{ ...saying("a", "yes"), input: undefined }],
    }),
  });
  await sh(folder, `${SUBMODULE} add file://${prompts.dir} prompts`);
  await commit(folder);
  await folder.git("checkout", "-qb", "feature");
  prompts.write({ "support.md": "Say no." });
  await commit(prompts);
  await sh(folder, "git -C prompts pull -q");
  await commit(folder);
  return folder;
}

Deno.test("each side has the version of a submodule that it pins", async () => {
  using prompts = await repository({ "support.md": "Say yes." });
  using folder = await withSubmodule(prompts);
  await assertRegression(folder);
  await sh(folder, "git -C prompts checkout -q HEAD~");
  await assertRefused(folder, /git submodule update/);
});

Deno.test("a shallow submodule fetches the commit's version, or says how", async () => {
  using prompts = await repository({ "support.md": "Say yes." });
  using origin = await withSubmodule(prompts);
  using folder = project();
  await sh(
    folder,
    `git clone -q ${origin.dir} . && git branch main origin/main && ${SUBMODULE} update --init --depth 1`,
  );
  await sh(folder, "git -C prompts remote rename origin elsewhere");
  await assertRefused(folder, /git -C prompts fetch origin [\da-f]{40}/);
  await sh(folder, "git -C prompts remote rename elsewhere origin");
  await assertRegression(folder);
});

// The agent says yes only with a key and with the model that works, which is also its default.
const READS_ENV = {
  "agent.sh": `[ -n "$SERVICE_API_KEY" ] && [ "\${MODEL:-good}" = good ] && say=yes; echo "{\\"output\\":\\"$say\\"}"`,
  "driftgate.yaml": suiteOf(["sh", "agent.sh"]),
};
const KEY = "SERVICE_API_KEY=not-a-real-key";

Deno.test("a setting in a committed .env stays on its side, and a key serves both", async (t) => {
  const edits = {
    "changed": { before: "MODEL=good", after: `MODEL=bad\n${KEY}` },
    "added": { before: "SERVICE_API_KEY=", after: `MODEL=bad\n${KEY}` },
    "added with the file": { after: `MODEL=bad\n${KEY}` },
    "exported by the shell too": { before: "", after: `MODEL=bad\n${KEY}`, env: { MODEL: "bad" } },
  };
  for (const [name, { before, after, env = {} }] of Object.entries(edits)) {
    await t.step(name, async () => {
      using folder = await repository({ ...READS_ENV, ...before !== undefined && { ".env": before } });
      folder.write({ ".env": after });
      await folder.git("add", ".env");
      folder.env = env;
      await assertRegression(folder);
    });
  }
  await t.step("removed", async () => {
    const agent = READS_ENV["agent.sh"].replace(":-good", "");
    using folder = await repository({ ...READS_ENV, "agent.sh": agent, ".env": "MODEL=good" });
    folder.write({ ".env": KEY });
    await assertRegression(folder);
  });
});

Deno.test("an uncommitted .env serves both sides, as variables and as a file", async () => {
  const agent = (word) => `. ./.env && echo "{\\"output\\":\\"${word}\\"}"`;
  using folder = await repository({ ...READS_ENV, "agent.sh": agent("$WORD"), ".gitignore": ".env" });
  folder.write({ ".env": "WORD=yes", "agent.sh": agent("no") });
  await assertRegression(folder);
});

Deno.test("a promptfoo config takes its model from its own side's .env", async () => {
  await using model = modelServer(({ body }) => body.model === "good" ? "yes" : "no");
  const providers = [{ id: "openai:chat:{{env.MODEL}}", config: { apiBaseUrl: `${model.url}/v1` } }];
  const config = { prompts: ["Hello"], providers, tests: [{ assert: [{ type: "equals", value: "yes" }] }] };
  using folder = await repository({ "promptfooconfig.yaml": config, ".env": "MODEL=good" });
  folder.write({ ".env": "MODEL=bad\nOPENAI_API_KEY=not-a-real-key" });
  const { code, stdout } = await against(folder);
  assert.equal(code, 1, stdout);
});

const traced = (file) => ({ kind: "trace", file });
const TRACES = {
  "agent.py": "print('yes')",
  "traces/a.json": { output: "yes", trace: [] },
  "driftgate.yaml": suiteOf([], { targets: { agent: traced("traces/{{case.id}}.json") } }),
};

Deno.test("committed traces that were not recorded again say nothing of a change", async () => {
  using folder = await repository(TRACES);
  assert.equal((await against(folder)).code, 0);
  folder.write({ "agent.py": "print('no')" });
  await assertRefused(folder, /agent\.py changed, but the committed traces did not[^]*record the traces again/);
  folder.write({ "traces/b.json": { output: "yes", trace: [] } });
  await assertRefused(folder, /committed traces did not/);
  await sh(folder, "git mv traces recorded");
  folder.write({ "driftgate.yaml": suiteOf([], { targets: { agent: traced("recorded/{{case.id}}.json") } }) });
  await assertRefused(folder, /committed traces did not/);
  folder.write({ "recorded/a.json": { output: "no", trace: [] } });
  await assertRegression(folder);
});

Deno.test("traces that each side records for the check may be alike", async () => {
  using folder = await repository({ ...TRACES, ".gitignore": "traces", "made/a.json": TRACES["traces/a.json"] });
  folder.write({ "agent.py": "print( 'yes' )" });
  assert.equal((await against(folder, "--setup", "cp -r made traces")).code, 0);
});

Deno.test("committed traces that a stored baseline read too say nothing of a later change", async () => {
  using folder = await repository(TRACES);
  await folder.cli("run");
  await folder.cli("export", "latest", "-o", "baseline.jsonl");
  await commit(folder);
  const check = (...flags) => folder.cli("check", "--baseline", "baseline.jsonl", ...flags);
  assert.equal((await check()).code, 0);
  folder.write({ "agent.py": "print('no')" });
  for (const flags of [[], ["--policy-ref", "main"]]) {
    assert.match((await check(...flags)).stderr, /committed traces did not/);
  }
  folder.write({ "traces/a.json": { output: "no", trace: [] } });
  assert.equal((await check()).code, 1);
});

Deno.test("two targets that read one file, or send one request, are not compared", async () => {
  const url = { kind: "http", url: "http://127.0.0.1:9/chat" };
  const targets = { old: traced("./traces/../traces/a.json"), agent: traced("traces/a.json"), one: url, other: url };
  using folder = project({ ...TRACES, "driftgate.yaml": suiteOf([], { targets }) });
  for (const [target, baseline, reason] of [["agent", "old", /read traces/], ["one", "other", /same URL/]]) {
    const { code, stderr } = await folder.cli("check", "-t", target, "--baseline-target", baseline);
    assert.equal(code, 2);
    assert.match(stderr, reason);
  }
});

Deno.test("the verdict says when only the exam changed", async () => {
  const suite = (more) => suiteOf(["sh", "agent.sh"], { cases: [{ file: "cases.json" }], ...more });
  using folder = await repository({
    "agent.sh": `echo '{"output":"yes"}'`,
    "cases.json": [saying("a", "yes")],
    "driftgate.yaml": suite(),
  });
  const saysSo = async (files) => {
    await sh(folder, "git checkout -q . && git clean -fq");
    folder.write(files);
    const { code, stdout } = await folder.cli("check", "--against", "main");
    assert.equal(code, 0, stdout);
    return stdout.includes("The subject did not change");
  };
  assert.equal(await saysSo({ "cases.json": [saying("a", "yes"), saying("b", "yes")], "README.md": "" }), true);
  assert.equal(await saysSo({ "agent.sh": `echo '{"output":"yes!"}'` }), false);
  assert.equal(await saysSo({ "notes/for_the_agent.md": "" }), false);
  await sh(folder, "rm -r notes");
  assert.equal(await saysSo({ "driftgate.yaml": suite({ defaults: { variables: { tone: "curt" } } }) }), false);
});
