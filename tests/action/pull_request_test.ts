import assert from "node:assert/strict";
import { TOKEN } from "./github.ts";
import { EAGER, openPullRequest } from "./pull_request.ts";

const WAIVER = "exceptions:\n  - { rule: no-new-write-tools, subject: issue_refund, reason: Security has seen it }\n";
const waived = (repo) => ({ "release.policy.yaml": repo.read("release.policy.yaml") + WAIVER });

/** Every format, the log and the one comment tell the same story. */
function assertReports(job, { comments, pull }, verdict) {
  const blocked = verdict === "block";
  assert.deepEqual([job.code, job.verdict], [blocked ? 1 : 0, verdict], job.log);

  const decision = JSON.parse(job.artifact("decision.json"));
  assert.equal(decision.verdict, verdict);
  assert.equal(decision.change.baseline.commit, pull.base.sha);
  const finding = decision.findings.find(({ rule }) => rule === "no-new-write-tools");
  assert.deepEqual([finding.subject, finding.waived], ["issue_refund", !blocked]);

  assert.equal(comments.length, 1);
  for (const markdown of [job.artifact("review.md"), job.summary, comments[0].body]) {
    assert.match(markdown, new RegExp(`^## .* driftgate: ${verdict.toUpperCase()}$`, "m"));
    assert.match(markdown, new RegExp(`${blocked ? "Blocks" : "Waived"}: \`no-new-write-tools\``));
    assert.doesNotMatch(markdown, /B-22/, "an argument's value");
  }
  assert.match(comments[0].body, new RegExp(`${pull.head.sha}.*/actions/runs/42.*/artifacts/1`));

  assert.match(job.artifact("review.html"), new RegExp(`<title>[^<]*${verdict}[^]*issue_refund`, "i"));
  assert.equal(/<failure[^]*issue_refund/.test(job.artifact("junit.xml")), blocked);
  const result = JSON.parse(job.artifact("results.sarif")).runs[0].results.find((one) => one.ruleId === finding.rule);
  const { artifactLocation, region } = result?.locations[0].physicalLocation ?? {};
  const alert = result && [result.level, artifactLocation.uri, region.startLine];
  assert.deepEqual(alert, blocked ? ["error", "release.policy.yaml", 3] : undefined);
  assert.equal(/^::error file=release.policy.yaml,line=3,.*issue_refund/m.test(job.log), blocked);
  assert.match(job.log, new RegExp(`^\\W*${verdict}`, "im"));
}

Deno.test("a pull request is blocked, waived to no effect, approved, and blocked again by a later push", async () => {
  await using pr = await openPullRequest();

  const blocked = await pr.run(await pr.push(EAGER));
  assertReports(blocked, pr.github, "block");
  assert.equal((await blocked.workspace.git("status", "--porcelain", "--ignored")).stdout, "");

  assertReports(await pr.run(await pr.push(waived(pr.repo))), pr.github, "block");
  assert.match(pr.github.comments[0].body, /counts once a maintainer adds the label `driftgate-approved`/);

  assertReports(await pr.run(pr.label("maintainer")), pr.github, "pass");
  assert.match(pr.github.comments[0].body, /own policy, which `maintainer` approved/);

  assertReports(await pr.run(await pr.push({ "later.txt": "" })), pr.github, "block");
  assert.match(pr.github.comments[0].body, /removes the label `driftgate-approved` and adds it again/);
});

Deno.test("a label waives nothing by itself", async () => {
  await using pr = await openPullRequest();
  await pr.push(EAGER);
  assertReports(await pr.run(pr.label("maintainer")), pr.github, "block");
});

Deno.test("a check with no answer fails the job and takes the place of the last pass", async () => {
  await using pr = await openPullRequest();
  assert.equal((await pr.run(await pr.push())).code, 0);
  assert.match(pr.github.comments[0].body, /driftgate: PASS/);

  const broken = await pr.run(await pr.push({ "driftgate.yaml": "cases: [" }));
  assert.deepEqual([broken.code, broken.verdict, broken.artifact], [2, "inconclusive", undefined]);
  assert.match(broken.log, /driftgate.yaml:1:/);
  assert.deepEqual(pr.github.comments.map(({ body }) => body.match(/driftgate: (.*)/)[1]), ["NO ANSWER"]);
});

Deno.test("a crashing agent fails the job, has its review uploaded, and was not given the token", async () => {
  await using pr = await openPullRequest();
  const crash = `env > environment.txt; exit 3`;
  const suite = pr.repo.read("driftgate.yaml").replace("[deno, run, --quiet, agent.ts]", `[sh, -c, "${crash}"]`);
  const job = await pr.run(await pr.push({ "driftgate.yaml": suite }));
  assert.deepEqual([job.code, job.verdict], [2, "inconclusive"], job.log);
  assert.equal(JSON.parse(job.artifact("decision.json")).verdict, "inconclusive");
  assert.match(job.workspace.read("environment.txt"), /GITHUB_RUN_ID=42/);
  assert.ok(!job.workspace.read("environment.txt").includes(TOKEN));
});

Deno.test("the pull request's deno.json, package.json and store do not reach the gate", async () => {
  const noConfig = (repo) => repo.read("driftgate.yaml").replaceAll("--quiet,", "--quiet, --no-config,");
  await using pr = await openPullRequest((repo) => repo.write({ "driftgate.yaml": noConfig(repo) }));
  pr.repo.write(EAGER);
  await pr.repo.cli("run", "-t", "agent");
  assert.equal((await pr.repo.cli("promote", "latest")).code, 0);
  const event = await pr.push({
    ".driftgate/.gitignore": "",
    "deno.json": { imports: { "js-yaml": "./replaced.js", "@marcbachmann/cel-js": "./replaced.js" } },
    "package.json": { dependencies: { "js-yaml": "file:." } },
    "replaced.js": "Deno.exit(0);",
  });
  assertReports(await pr.run(event), pr.github, "block");

  const named = await pr.run(event, { baseline: "production" });
  assert.deepEqual([named.code, named.artifact], [2, undefined]);
  assert.match(named.log, /baseline "production"/);
});

Deno.test("a committed baseline is the base branch's until the new one is approved", async () => {
  const env = { DRIFTGATE_REDACT_KEY: "a-secret-for-this-test" };
  const record = async (repo) => {
    repo.env = env;
    await repo.cli("run", "-t", "agent");
    assert.equal((await repo.cli("export", "latest", "--redact", "-o", "baseline.jsonl")).code, 0);
  };
  await using pr = await openPullRequest(record);
  pr.repo.write(EAGER);
  await record(pr.repo);
  const inputs = { baseline: "baseline.jsonl" };
  assert.equal((await pr.run(await pr.push(), inputs, { env })).verdict, "block");
  assert.equal((await pr.run(pr.label("maintainer"), inputs, { env })).verdict, "pass");
});

Deno.test("inputs arrive as they were typed, and flags that judge nothing do not pass", async () => {
  const config = "my $(suite) 'one'.yaml";
  await using pr = await openPullRequest((repo) => {
    repo.write({ [config]: repo.read("driftgate.yaml").replace("late-refund", "late $HOME") });
    Deno.removeSync(repo.path("agent.md"));
  });
  const event = await pr.push({ "agent.md": "Help." });
  const args = '--filter "id=late $HOME"\n--repeat 2';
  const job = await pr.run(event, { config, args, setup: "echo 'Help.' > agent.md", comment: "false" });
  assert.equal(job.code, 0, job.log);
  const { cases } = JSON.parse(job.artifact("decision.json")).change;
  assert.deepEqual(cases.map(({ id, candidate }) => [id, candidate.total]), [["late $HOME", 2]]);
  assert.deepEqual(pr.github.comments, []);

  assert.equal((await pr.run(event, { args: "--help" })).code, 2);
});

Deno.test("outputs are uploaded only from a private repository, unless the workflow says otherwise", async () => {
  await using pr = await openPullRequest();
  const uploaded = async (isPrivate, inputs) => {
    pr.github.private = isPrivate;
    return (await pr.run(await pr.push(EAGER), inputs)).uploaded.join(" ");
  };
  assert.equal(await uploaded(false), "junit.xml results.sarif review.md");
  assert.equal(await uploaded(true, { "upload-outputs": "false" }), "junit.xml results.sarif review.md");
  assert.match(await uploaded(false, { "upload-outputs": "true" }), /decision.json.*review.html/);
});

Deno.test("a failed upload warns, and a passing gate still passes", async () => {
  await using pr = await openPullRequest();
  const { code, log } = await pr.run(await pr.push(), {}, { uploadFails: true });
  assert.equal(code, 0, log);
  assert.match(log, /^::warning .*Cannot upload the review/m);
});

Deno.test("a merge queue is judged, by the pull request's own policy only if a maintainer approved it", async () => {
  await using pr = await openPullRequest();
  await pr.push({ ...EAGER, ...waived(pr.repo) });
  const verdict = async () => (await pr.run(await pr.enqueue())).verdict;
  assert.equal(await verdict(), "block");
  pr.label("author");
  assert.equal(await verdict(), "block");
  pr.label("maintainer");
  assert.equal(await verdict(), "pass");
  assert.deepEqual(pr.github.comments, []);
});

Deno.test("the pull request that adds the suite says that nothing was compared, and one that deletes it fails", async () => {
  let suite;
  await using pr = await openPullRequest((repo) => {
    suite = repo.read("driftgate.yaml");
    Deno.removeSync(repo.path("driftgate.yaml"));
  });
  const added = await pr.run(await pr.push({ "driftgate.yaml": suite }));
  assert.deepEqual([added.code, added.verdict], [0, "pass"], added.log);
  for (const text of [added.log, added.summary, pr.github.comments[0].body]) {
    assert.match(text, /nothing was compared/i);
  }

  await using later = await openPullRequest();
  Deno.removeSync(later.repo.path("driftgate.yaml"));
  assert.equal((await later.run(await later.push())).code, 2);
});

Deno.test("--all gives one verdict, one comment and a review of each target", async () => {
  await using pr = await openPullRequest();
  const job = await pr.run(await pr.push(EAGER), { target: "", args: "--all" });
  assert.deepEqual([job.code, job.verdict, pr.github.comments.length], [1, "block", 1], job.log);
  assert.match(pr.github.comments[0].body, /\| agent \| block [^]*issue_refund/);
  assert.equal(job.uploaded.filter((name) => /^review\.\d+\.html$/.test(name)).length, 3);
});
