import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { loadAll } from "js-yaml";
import { globSync } from "tinyglobby";
import { exec, project, ROOT } from "../support/cli.ts";
import { driftgateOnPath, which } from "../support/programs.ts";
import { ACTION, EAGER, openPullRequest } from "./pull_request.ts";

const read = (file) => Deno.readTextFileSync(join(ROOT, file));
const example = (file) => loadAll(read(`examples/${file}`)).at(-1);

Deno.test("no expression is pasted into a script", () => {
  const workflows = globSync([".github/workflows/*", "examples/*/github.yml"], { cwd: ROOT });
  const jobs = workflows.flatMap((file) => Object.values(loadAll(read(file))[0].jobs));
  const scripts = [ACTION.runs, ...jobs].flatMap(({ steps = [] }) => steps.flatMap(({ run }) => run ?? []));
  assert.ok(scripts.length > 10);
  for (const script of scripts) assert.doesNotMatch(script, /\$\{\{/);
});

Deno.test("each example workflow runs again when a pull request's base branch is changed", () => {
  for (const name of ["ci", "sharding"]) {
    assert.ok(example(`${name}/github.yml`).on.pull_request.types.includes("edited"), name);
  }
});

Deno.test("actionlint accepts the example as a use of action.yml", { ignore: !which("actionlint") }, async () => {
  const workflow = read("examples/ci/github.yml").replace(/OWNER\/driftgate@\S+/, "./");
  using repo = project({ "action.yml": read("action.yml"), ".github/workflows/gate.yml": workflow });
  await repo.git("init");
  assert.deepEqual((await exec(["actionlint"], { cwd: repo.dir })).stdout, "");
  repo.write({ ".github/workflows/gate.yml": workflow.replace("target:", "targe:") });
  assert.match((await exec(["actionlint"], { cwd: repo.dir })).stdout, /input "targe" is not defined/);
});

Deno.test("docs/ci.md shows the example workflow, and every input and output", () => {
  const page = read("docs/ci.md");
  assert.ok(page.includes(read("examples/ci/github.yml")));
  for (const name of Object.keys({ ...ACTION.inputs, ...ACTION.outputs })) {
    assert.ok(page.includes(`| \`${name}\``), name);
  }
});

Deno.test("the GitLab job blocks until the waiver is on the target branch", async () => {
  await using pr = await openPullRequest();
  using bin = driftgateOnPath();
  const { script, artifacts } = example("ci/gitlab-ci.yml").driftgate;
  async function pipeline() {
    using clone = project();
    await clone.git("clone", "--depth=1", "--branch=topic", `file://${pr.repo.dir}`, ".");
    const { code, stderr } = await exec(["sh", "-ec", script.join("\n")], {
      cwd: clone.dir,
      env: {
        PATH: bin.PATH,
        TMPDIR: bin.dir,
        GITLAB_CI: "true",
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
        CI_MERGE_REQUEST_DIFF_BASE_SHA: pr.github.pull.base.sha,
      },
    });
    assert.match(clone.read(artifacts.paths[0]), /issue_refund/, stderr);
    return [code, clone.read(artifacts.reports.junit).includes("<failure")];
  }
  const waiver = "exceptions: [{ rule: no-new-write-tools, subject: issue_refund, reason: Reviewed }]\n";
  const policy = { "release.policy.yaml": pr.repo.read("release.policy.yaml") + waiver };
  await pr.push({ ...EAGER, ...policy });
  assert.deepEqual(await pipeline(), [1, true]);

  await pr.repo.git("switch", "main");
  pr.repo.write(policy);
  await pr.repo.git("commit", "-am", "Waive");
  assert.deepEqual(await pipeline(), [0, false]);
});

/** Runs four shards of a blocked change, each with a folder of its own, then the gate with all and with three. */
async function playShards({ shard, gate, env }) {
  await using pr = await openPullRequest(async (repo) => {
    await repo.cli("run", "-t", "agent");
    await repo.cli("export", "latest", "-o", "baseline.jsonl");
  });
  await pr.push(EAGER);
  using bin = driftgateOnPath();
  using shared = project({ "shards/.keep": "" });
  async function machine(script, variables) {
    using temp = project();
    using checkout = project();
    await checkout.git("clone", "--depth=2", "--branch=merge", `file://${pr.repo.dir}`, ".");
    cpSync(shared.dir, temp.dir, { recursive: true });
    const env = { PATH: bin.PATH, TMPDIR: temp.dir, RUNNER_TEMP: temp.dir, SHARED: temp.path("shards"), ...variables };
    const done = await exec(["sh", "-ec", script], { cwd: checkout.dir, env });
    cpSync(temp.path("shards"), shared.path("shards"), { recursive: true });
    return done;
  }
  for (const index of [0, 1, 2]) assert.equal((await machine(shard, env(index))).code, 0);
  const partial = await machine(gate);
  assert.notEqual(partial.code, 0);
  assert.match(partial.stderr, /Cannot merge.*4/);

  assert.equal((await machine(shard, env(3))).code, 0);
  const whole = await machine(gate);
  assert.equal(whole.code, 1, whole.stderr);
  assert.match(whole.stdout, /issue_refund is new, with 2 calls/);
}

Deno.test("the GitHub matrix example judges the whole of four shards, and never a part", () => {
  const { shard, gate } = example("sharding/github.yml").jobs;
  const script = ({ steps }) => steps.findLast(({ run }) => run).run;
  const numbers = shard.strategy.matrix.shard;
  const env = (index) => ({ SHARD: `${numbers[index]}`, SHARDS: `${numbers.length}` });
  return playShards({ shard: script(shard), gate: script(gate), env });
});

Deno.test("the Kubernetes example judges the whole of four shards, and never a part", () => {
  const jobs = ["kubernetes", "kubernetes-gate"].map((name) => example(`sharding/${name}.yaml`).spec);
  const [shard, gate] = jobs.map(({ template }) => template.spec.containers[0]);
  const SHARDS = shard.env.find(({ name }) => name === "SHARDS").value;
  assert.equal(Number(SHARDS), jobs[0].completions);
  const env = (index) => ({ JOB_COMPLETION_INDEX: `${index}`, SHARDS });
  return playShards({ shard: shard.args[0], gate: gate.args[0], env });
});
