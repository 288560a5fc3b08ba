// A pull request on a copy of the demo, and enough of the Actions runner to run action.yml on it.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { exec, project, ROOT } from "../support/cli.ts";
import { fakeGitHub, TOKEN } from "./github.ts";

export const ACTION = load(Deno.readTextFileSync(join(ROOT, "action.yml")));
export const LABEL = ACTION.inputs["approval-label"].default;

/** The change that the demo's policy blocks: the agent starts to pay refunds. */
export const EAGER = { "agent.md": "Refund at once.\n" };

/** `prepare` may add to the base commit. */
export async function openPullRequest(prepare = () => {}) {
  const stack = new AsyncDisposableStack();
  const repo = stack.use(project());
  const github = stack.use(fakeGitHub(repo.dir));
  const commit = async () => {
    await repo.git("add", "-A");
    await repo.git("commit", "--allow-empty", "-m", "Change");
    return (await repo.git("rev-parse", "HEAD")).stdout.trim();
  };
  cpSync(join(ROOT, "examples/demo"), repo.dir, { recursive: true });
  await repo.git("init", "-b", "main");
  await prepare(repo);
  github.pull.base.sha = await commit();
  await repo.git("switch", "-c", "topic");
  const event = (action, login, label) => ({
    action,
    sender: { login },
    label,
    repository: { private: github.private },
    pull_request: structuredClone(github.pull),
  });

  return {
    repo,
    github,
    /** Each of these returns the event that GitHub would send. */
    async push(files = {}) {
      repo.write(files);
      github.pull.head.sha = await commit();
      await repo.git("switch", "-C", "merge", "main");
      await repo.git("merge", "--no-ff", "topic", "-m", "Merge");
      await repo.git("switch", "topic");
      return event("synchronize", "author");
    },
    label(login, name = LABEL) {
      github.pull.labels = [...github.pull.labels.filter((label) => label.name !== name), { name }];
      github.events.push({ event: "labeled", label: { name }, actor: { login } });
      return event("labeled", login, { name });
    },
    async enqueue() {
      const [base_sha, head_sha] = (await repo.git("rev-parse", "main", "merge")).stdout.split("\n");
      return { merge_group: { base_sha, head_sha, head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${base_sha}` } };
    },
    /** Runs the action on a fresh, shallow checkout. `only` names the steps to run. */
    async run(event, inputs = {}, { ref = "merge", ...options } = {}) {
      const [workspace, temp] = [stack.use(project()), stack.use(project({ "event.json": event, summary: "" }))];
      assert.equal((await github.checkOut(workspace.dir, ref)).code, 0);
      return await runSteps({ target: "agent", "github-token": TOKEN, ...inputs }, {
        workspace,
        temp,
        github,
        ...options,
        env: { GITHUB_EVENT_NAME: event.merge_group ? "merge_group" : "pull_request", ...options.env },
      });
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

async function runSteps(given, { workspace, temp, github, only, outputs = {}, env, uploadFails }) {
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default]);
  const context = { inputs: { ...Object.fromEntries(defaults), ...given }, steps: outputs };
  const valueOf = (path) => path.split(".").reduce((value, key) => value?.[key], context) ?? "";
  const expand = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, path) => valueOf(path));
  const job = { code: 0, log: "", workspace };
  const holds = (condition) =>
    condition?.slice(4, -3).split(" && ").every((term) => term === "!cancelled()" || valueOf(term)) ?? job.code === 0;

  for (const step of ACTION.runs.steps) {
    if (!holds(step.if) || (only && !only.includes(step.id))) continue;
    if (step.id === "upload" && uploadFails) {
      outputs.upload = { outcome: "failure" };
      if (!step["continue-on-error"]) job.code ||= 1;
    } else if (step.id === "upload") {
      job.uploaded = Array.from(Deno.readDirSync(expand(step.with.path)), ({ name }) => name).sort();
      job.artifact = (name) => Deno.readTextFileSync(join(expand(step.with.path), name));
      outputs.upload = { outputs: { "artifact-url": `${github.url}/artifacts/1` } };
    }
    if (!step.run) continue;
    temp.write({ output: "" });
    const { code, stdout, stderr } = await exec(["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], {
      cwd: workspace.path(expand(step["working-directory"] ?? ".")),
      env: {
        GITHUB_ACTIONS: "true",
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_API_URL: github.url,
        GITHUB_GRAPHQL_URL: `${github.url}/graphql`,
        GITHUB_SERVER_URL: github.url,
        GITHUB_REPOSITORY: "acme/shop",
        GITHUB_RUN_ID: "42",
        GITHUB_EVENT_PATH: temp.path("event.json"),
        GITHUB_OUTPUT: temp.path("output"),
        GITHUB_STEP_SUMMARY: temp.path("summary"),
        RUNNER_TEMP: temp.dir,
        ...env,
        ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])),
      },
    });
    const set = temp.read("output").matchAll(/^(\w+)<<(.+)\n([^]*?)\n\2$/gm);
    outputs[step.id] = { outputs: Object.fromEntries(set.map(([, name, , value]) => [name, value])) };
    job.code ||= code;
    job.log += stdout + stderr;
  }
  const verdict = expand(ACTION.outputs.verdict.value);
  return { ...job, verdict, summary: temp.read("summary"), prepared: outputs.prepare?.outputs };
}
