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

Deno.test("under --against, a new case or assertion that fails blocks, as with a stored baseline", async () => {
  using folder = await repository({ ...suite(CASES), "app/reply.json": { output: "yes, sure" } });
  folder.write(suite([CASES[0], saying("b", "yes", "never"), saying("c", "never"), saying("d", "yes")]));
  const { json } = await folder.cli(...AGAINST);
  assert.deepEqual(blockers(json), ["no-regressions b", "new-cases-pass c"]);
  assert.deepEqual(json.change.cases.map(({ status }) => status), ["passing", "regressed", "added", "passing"]);
});

Deno.test("under --against, no edit to a case goes unseen", async () => {
  using folder = await repository({ ...suite(CASES), "app/reply.json": { output: "yes, sure" } });
  const edited = async (edit, targets = {}) => {
    const files = suite([{ ...CASES[0], ...edit }, CASES[1]]);
    Object.assign(files["app/driftgate.yaml"].targets, targets);
    folder.write({ ...files, "app/reply.json": { output: "yes" } });
    return (await folder.cli(...AGAINST)).json;
  };
  const other = { other: { kind: "agent", command: ["true"] } };
  const both = ["no-regressions a", "no-dropped-checks a"];
  assert.deepEqual(blockers(await edited({ targets: ["other"] }, other)), both);
  assert.deepEqual(blockers(await edited({ threshold: 0 })), both);
  assert.deepEqual(blockers(await edited({ transform: '"yes, sure"' })), ["no-regressions a"]);
  assert.equal((await edited({ input: "another question" })).change.cases[0].redefined, true);
});

Deno.test("under --against, shards cover every case after one is deleted, and a renamed target is followed", async () => {
  const cases = ["a", "b", "c", "d"].map((id) => saying(id, id));
  using folder = await repository({ ...suite(cases), "app/reply.json": { output: "a b d" } });
  const files = suite(cases.toSpliced(2, 1));
  files["app/driftgate.yaml"].targets = { renamed: files["app/driftgate.yaml"].targets.candidate };
  folder.write({ ...files, "app/reply.json": { output: "a b" } });
  const shards = await Promise.all(["1/2", "2/2"].map((shard) => folder.cli(...AGAINST, "--shard", shard)));
  assert.deepEqual(shards.map(({ json }) => [json.verdict, blockers(json)]), [["pass", []], ["block", [
    "no-regressions d",
  ]]]);
});

Deno.test("--policy-ref keeps the commit's tool contract and slice membership", async () => {
  const files = (locale, tools, args) => ({
    ...suite([{ ...CASES[1], metadata: { locale } }, { ...saying("c", "yes"), metadata: { locale: "en" } }], {
      kind: "agent",
      command: ["cat", "reply.json"],
      tools,
    }),
    "app/reply.json": { output: "yes", trace: [call("pay", args)] },
  });
  using folder = await repository(files("fr", [{ name: "pay", args_schema: { required: ["amount"] } }], { amount: 1 }));
  folder.write(files("en", undefined, { amt: 1 }));
  const { json } = await folder.cli(...AGAINST, "--policy-ref", "main", "--gate-tool-drift");
  assert.deepEqual(blockers(json), ["no-new-violations b/pay", "no-new-violations c/pay"]);
  assert.deepEqual(json.change.slices.map(({ id }) => id), ["locale=en", "locale=fr"]);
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

Deno.test("--setup may leave a server running that goes on printing", async () => {
  using folder = await repository({ ...suite(CASES), "app/source.json": { output: "yes, sure" } });
  folder.write({ "app/reply.json": { output: "yes, sure" } });
  const setup = "cp app/source.json app/reply.json; while :; do echo serving; sleep 0.1; done &";
  assert.equal((await folder.cli(...AGAINST, "--setup", setup)).code, 0);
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
      cases: [{ id: "a", assertions: [{ type: "contains", value: "yes" }, { type: "contains", value: "Say" }] }],
    },
  });
  await folder.cli("prompt", "add", "triage", "v1.md");
  for (const args of [["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "base"]]) await folder.git(...args);
  await folder.cli("prompt", "add", "triage", "v2.md");
  await folder.cli("prompt", "promote", "triage", "--to", "2", "--by", "test", "--force", "--reason", "test");
  assert.deepEqual(blockers((await folder.cli(...AGAINST)).json), ["no-regressions a"]);

  // Once it is merged, the version passes against itself, which must not clear its block.
  for (const args of [["add", "."], ["commit", "-qm", "merged"]]) await folder.git(...args);
  assert.equal((await folder.cli(...AGAINST)).code, 0);
  assert.match((await folder.cli("prompt", "list", "triage")).stdout, /block/);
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
  folder.write({ "app/reply.json": { output: "sure" } });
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

Deno.test("the base commit's grader grades its cases", async () => {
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
  assert.equal((await folder.cli("check", "--against", "main")).code, 1);
  assert.equal((await folder.cli("check", "--against", "main", "--policy-ref", "main")).code, 1);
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
