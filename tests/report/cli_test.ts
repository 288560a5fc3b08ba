import assert from "node:assert/strict";
import { exists } from "../../base/host/files.ts";
import { CLI, exec, project } from "../support/cli.ts";

const CHECK = ["check", "--baseline-target", "baseline"];

function blocked() {
  const cases = Array.from(
    { length: 40 },
    (_, i) => ({ id: `c${i}`, assertions: [{ type: "contains", value: "yes" }] }),
  );
  const targets = { baseline: { kind: "prompt", file: "old.md" }, candidate: { kind: "prompt", file: "new.md" } };
  return project({
    "driftgate.yaml": { project: "shop", provider: { type: "mock" }, targets, cases },
    "old.md": "yes",
    "new.md": "no",
  });
}

Deno.test("a blocked check writes every report, and report writes them again with exit 0", async () => {
  using folder = blocked();
  const files = ["out/r.HTML", "r.md", "r.xml", "r.sarif", "r.json"].flatMap((name) => ["-o", name]);
  assert.equal((await folder.cli(...CHECK, ...files)).code, 1);
  assert.match(folder.read("out/r.HTML"), /^<!doctype html>/);
  assert.match(folder.read("r.md"), /BLOCK[^]*`out\/r.HTML`/);
  assert.match(folder.read("r.xml"), /<failure /);
  assert.equal(JSON.parse(folder.read("r.sarif")).runs[0].results.length, 40);
  assert.equal(JSON.parse(folder.read("r.json")).verdict, "block");

  const report = (...flags) => folder.cli("report", "baseline", "candidate", ...flags);
  const [stored, printed, named, blind] = await Promise.all([
    report("--json"),
    report("--format", "markdown"),
    report("-o", "junit.txt", "--format", "junit"),
    report("--blind", "-o", "blind.html"),
  ]);
  assert.deepEqual([stored.code, printed.code, named.code, blind.code], [0, 0, 0, 0]);
  assert.match(folder.read(stored.json.files[0]), /Blocked by no-regressions/);
  assert.match(printed.stdout, /^## .*BLOCK/);
  assert.equal(folder.read("junit.txt"), folder.read("r.xml"));
  const key = JSON.parse(folder.read("blind.key.json"));
  assert.equal(new Set(key.cases.map(({ a }) => a)).size, 2);
  const shownAsA = [...folder.read("blind.html").matchAll(/>A<\/h4>(?:<[^>]*>)+(\w+)/g)].map(([, text]) => text);
  assert.deepEqual(shownAsA, key.cases.map(({ a }) => a === "baseline" ? "yes" : "no"));
});

Deno.test("a report that cannot be written is refused before anything is run", async () => {
  using folder = blocked();
  folder.write({ "taken.html/file": "" });
  await Promise.all([
    [["-o", "review.pdf"], /names no format[^]*\.html, \.md/],
    [["-o", "old.md/review.html"], /old.md\/review.html: Cannot write the file/],
    [["-o", "taken.html"], /not a regular file/],
    [["--blind", "--format", "html"], /needs a file/],
  ].map(async ([flags, message]) => {
    const { code, stderr } = await folder.cli(...CHECK, ...flags);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }));
  assert.ok(!exists(folder.path(".driftgate")));
});

Deno.test("under GitHub Actions there are annotations and a summary, and --json stays clean", async () => {
  using folder = blocked();
  folder.write({ "summary.md": "earlier\n" });
  folder.env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: folder.path("summary.md") };
  assert.match(
    (await folder.cli(...CHECK)).stdout,
    /^::error file=driftgate.yaml,line=1,title=.*no-regressions::c0: /m,
  );
  assert.match(folder.read("summary.md"), /^earlier\n+## .*BLOCK/);

  folder.env.GITHUB_STEP_SUMMARY = folder.path("missing/summary.md");
  const { code, json, stderr } = await folder.cli("diff", "baseline", "candidate", "--json");
  assert.deepEqual([code, json.verdict], [1, "block"]);
  assert.match(stderr, /^::error [^]*^::warning .*Cannot write the job summary/m);
});

Deno.test("in a subfolder, SARIF and annotations give paths from the top of the repository", async () => {
  using folder = blocked();
  for (const name of ["driftgate.yaml", "old.md", "new.md"]) folder.write({ [`apps/bot/${name}`]: folder.read(name) });
  await folder.git("init");
  const options = { cwd: folder.path("apps/bot"), env: { GITHUB_ACTIONS: "true" } };
  const { json, stderr } = await exec([...CLI, ...CHECK, "--format", "sarif"], options);
  assert.equal(json.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri, "apps/bot/driftgate.yaml");
  assert.match(stderr, /^::error file=apps\/bot\/driftgate.yaml,/m);
});

Deno.test("a redacted baseline shows its results, and its missing prompt is not called a change", async () => {
  using folder = blocked();
  await folder.cli("run", "-t", "baseline");
  folder.env = { DRIFTGATE_REDACT_KEY: "a-secret-for-this-test" };
  await folder.cli("export", "latest", "--redact", "-o", "baseline.jsonl");
  await folder.cli("check", "-t", "baseline", "--baseline", "baseline.jsonl", "-o", "review.html");
  assert.match(folder.read("review.html"), /PASS[^]*1 passed on both sides/);
  assert.doesNotMatch(folder.read("review.html"), /Candidate prompt|<ins>/);
  const blind = await folder.cli("report", "baseline.jsonl", "latest", "--blind");
  assert.match(blind.stderr, /Cannot write a blind review: .* holds no outputs/);
});
