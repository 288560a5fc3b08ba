import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { blockers, call, saying } from "../support/traced.ts";

const suite = (cases, candidate = { kind: "agent", command: ["cat", "reply.json"] }) => ({
  "app/driftgate.yaml": { project: "test", targets: { candidate }, cases },
});
const CASES = [saying("a", "yes", "sure"), saying("b", "yes")];
const AGAINST = ["check", "-c", "app/driftgate.yaml", "--against", "main", "--json"];

async function repository(files) {
  const folder = project(files);
  await folder.git("init", "-q", "-b", "main");
  await folder.git("add", ".");
  await folder.git("commit", "-qm", "base");
  return folder;
}

Deno.test("--against runs that commit's target on today's cases, and leaves the repository alone", async () => {
  using folder = await repository({ ...suite(CASES), "app/reply.json": { output: "yes, sure, fine" } });
  folder.write({ ...suite([...CASES, saying("c", "fine")]), "app/reply.json": { output: "yes, sure" } });
  const state = async () =>
    (await folder.git("status", "--porcelain")).stdout + (await folder.git("worktree", "list")).stdout;
  const before = await state();
  const { code, json } = await folder.cli(...AGAINST);
  assert.deepEqual([code, blockers(json)], [1, ["no-regressions c"]]);
  assert.equal(json.change.baseline.commit, (await folder.git("rev-parse", "main")).stdout.trim());
  assert.equal(await state(), before);
});

Deno.test("under --against, deleted cases and assertions count as removed and dropped", async () => {
  using folder = await repository({ ...suite(CASES), "app/reply.json": { output: "yes, sure" } });
  assert.equal((await folder.cli(...AGAINST)).code, 0);
  folder.write(suite([saying("a", "yes")]));
  assert.deepEqual(blockers((await folder.cli(...AGAINST)).json), ["no-dropped-checks a", "no-dropped-checks b"]);
});

Deno.test("--setup prepares the checkout, and its failure is exit 2", async () => {
  using folder = await repository({ ...suite(CASES), "app/source.json": { output: "yes, sure" } });
  folder.write({ "app/reply.json": { output: "yes, sure" } });
  assert.equal(
    (await folder.cli(...AGAINST, "--setup", "cp app/source.json app/reply.json")).json.change.baseline.errors,
    0,
  );
  const failed = await folder.cli(...AGAINST, "--setup", "echo no lockfile >&2; exit 1");
  assert.equal(failed.code, 2);
  assert.match(failed.stderr, /no lockfile/);
});

Deno.test("the same URL and request on both sides is exit 2", async () => {
  using folder = await repository(suite(CASES, { kind: "http", url: "http://127.0.0.1:9/chat" }));
  const { code, stderr } = await folder.cli(...AGAINST);
  assert.equal(code, 2);
  assert.match(stderr, /with itself/);
});

Deno.test("--against reads the registry as that commit had it", async () => {
  using folder = project({
    "v1.md": "Say yes.",
    "v2.md": "Say no.",
    "app/driftgate.yaml": {
      project: "test",
      provider: { type: "mock" },
      targets: { candidate: { kind: "prompt", prompt: "triage@current" } },
      cases: [{ id: "a", assertions: [{ type: "contains", value: "yes" }] }],
    },
  });
  await folder.cli("prompt", "add", "triage", "v1.md");
  for (const args of [["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "base"]]) await folder.git(...args);
  await folder.cli("prompt", "add", "triage", "v2.md");
  await folder.cli("prompt", "promote", "triage", "--to", "2", "--by", "test", "--force", "--reason", "test");
  assert.deepEqual(blockers((await folder.cli(...AGAINST)).json), ["no-regressions a"]);
});

Deno.test("a shallow clone is told what to fetch", async () => {
  using origin = await repository({ ...suite(CASES), "app/reply.json": { output: "yes, sure" } });
  await origin.git("checkout", "-qb", "feature");
  using clone = project();
  await clone.git("clone", "-q", "--depth=1", `file://${origin.dir}`, ".");
  const check = () => clone.cli("check", "-c", "app/driftgate.yaml", "--against", "origin/main");
  const { code, stderr } = await check();
  assert.equal(code, 2);
  await clone.git(...stderr.match(/shallow[^]*"git (fetch [^"]+)"/)[1].split(" "));
  assert.equal((await check()).code, 0);
});

Deno.test("--policy-ref reads a baseline file from that commit", async () => {
  using folder = await repository({ ...suite(CASES), "app/reply.json": { output: "yes, sure" } });
  const record = async () => {
    await folder.cli("run", "-c", "app/driftgate.yaml");
    await folder.cli("export", "latest", "-o", "baseline.jsonl");
  };
  await record();
  await folder.git("add", ".");
  await folder.git("commit", "-qm", "baseline");
  folder.write({ "app/reply.json": { output: "no" } });
  await record();
  const check = ["check", "-c", "app/driftgate.yaml", "--baseline", "baseline.jsonl"];
  assert.equal((await folder.cli(...check)).code, 0);
  assert.equal((await folder.cli(...check, "--policy-ref", "main")).code, 1);
});

Deno.test("--policy-ref takes slices and ignored arguments from that commit", async () => {
  const files = (card, settings, tool) => ({
    "driftgate.yaml": {
      project: "test",
      policy: "policy.yaml",
      targets: { candidate: { kind: "agent", command: ["cat", "reply.json"], tools: [{ name: "pay", ...tool }] } },
      cases: ["en", "fr"].map((locale) => ({ ...saying(locale, "yes"), variables: { locale } })),
      ...settings,
    },
    "reply.json": { output: "yes", trace: [call("pay", { card })] },
    "policy.yaml": "rules: [{ id: no-call-drift, level: block }]",
  });
  using folder = await repository(files(1, { slices: ["locale"] }));
  folder.write(files(2, { ignore_args: ["card"] }, { ignore_args: ["card"] }));
  assert.equal((await folder.cli("check", "--against", "main")).code, 0);
  const { code, json } = await folder.cli("check", "--against", "main", "--policy-ref", "main", "--json");
  assert.deepEqual([code, json.change.slices.map(({ id }) => id)], [1, ["locale=en", "locale=fr"]]);
});

Deno.test("--policy-ref takes the grader from that commit", async () => {
  const files = (output, responses) => ({
    "driftgate.yaml": {
      project: "test",
      grader: { type: "mock", responses },
      targets: { candidate: { kind: "agent", command: ["cat", "reply.json"] } },
      cases: [{ id: "a", input: "a", assertions: [{ type: "llm_rubric", value: "It is polite." }] }],
    },
    "reply.json": { output },
  });
  const verdict = (pass) => ({ output: JSON.stringify({ pass }) });
  using folder = await repository(
    files("please", [
      { when: 'prompt.contains("get lost") || input.contains("get lost")', ...verdict(false) },
      verdict(true),
    ]),
  );
  folder.write(files("get lost", [verdict(true)]));
  assert.equal((await folder.cli("check", "--against", "main")).code, 0);
  assert.equal((await folder.cli("check", "--against", "main", "--policy-ref", "main")).code, 1);
});

Deno.test("a secret in a case's text is not stored", async () => {
  using folder = project({
    ...suite([{ ...saying("a", "yes"), input: "my key is sk-0123456789abcdef" }]),
    "app/reply.json": { output: "yes" },
  });
  folder.env = { OPENAI_API_KEY: "sk-0123456789abcdef" };
  await folder.cli("run", "-c", "app/driftgate.yaml");
  assert.match((await folder.cli("show", "latest", "--case", "a")).stdout, /my key is (?!sk-)/);
});

Deno.test("a run records its commit, branch, dirty state and CI job", async () => {
  using folder = await repository({ ...suite(CASES), "app/reply.json": { output: "yes" } });
  const provenance = async (env) => {
    folder.env = env;
    await folder.cli("run", "-c", folder.path("app/driftgate.yaml"));
    return (await folder.cli("show", "latest", "--json")).json.provenance;
  };
  const commit = (await folder.git("rev-parse", "HEAD")).stdout.trim();
  assert.deepEqual(await provenance({ GITHUB_ACTIONS: "true", GITHUB_RUN_ID: "7" }), {
    driftgate: "0.1.0",
    config: "app/driftgate.yaml",
    commit,
    branch: "main",
    dirty: false,
    ci: { system: "github", run_id: "7" },
  });
  folder.write({ "app/reply.json": { output: "no" } });
  const { dirty, ci } = await provenance({ GITLAB_CI: "true", CI_PIPELINE_ID: "9" });
  assert.deepEqual([dirty, ci], [true, { system: "gitlab", pipeline_id: "9" }]);
});
