import assert from "node:assert/strict";
import { project } from "../support/cli.ts";

const READ = {
  "prompt.md": "Help.",
  "cases.json": '[{"id": "a", "input": "Hi", "contains": "Hi"}]',
  "page.html": "<!doctype html><title>Help</title>",
  "only-the-agent-reads.xml": "<faq/>",
  "review.key.json": "{}",
};
const target = { kind: "prompt", file: "prompt.md", provider: { type: "mock" } };
const suite = {
  targets: { baseline: target, candidate: target },
  defaults: { variables: { page: "file://page.html" } },
  cases: [{ file: "cases.json" }],
};
const CHECK = ["check", "--baseline-target", "baseline"];

Deno.test("a report replaces an earlier report or an empty file, and nothing else", async () => {
  using folder = project({ ...READ, "driftgate.yaml": suite, "a.md": "" });
  Deno.symlinkSync("prompt.md", folder.path("link.md"));
  assert.match((await folder.cli(...CHECK, "-o", "prompt.md")).stderr, /would overwrite/);
  assert.deepEqual((await folder.cli("list", "--json")).json.runs, [], "refused before anything is run");

  const reports = ["a.md", "a.html", "a.xml", "a.sarif", "a.json"].flatMap((name) => ["-o", name]);
  for (const more of [[], ["--blind"], ["--blind"]]) {
    assert.equal((await folder.cli(...CHECK, ...reports, ...more)).code, 0);
  }
  for (const _ of [1, 2]) assert.equal((await folder.cli("matrix", "-o", "a.html")).code, 0);

  const lines = [
    "check --baseline-target baseline -o ./link.md",
    "check --baseline-target baseline -o driftgate.yaml --format markdown",
    "diff baseline candidate -o cases.json",
    "gate a.json -o only-the-agent-reads.xml",
    "report baseline candidate -o page.html",
    "report baseline candidate --blind -o review.html",
    "matrix -o page.html",
  ];
  await Promise.all(lines.map(async (line) => {
    const { code, stderr } = await folder.cli(...line.split(" "));
    assert.deepEqual([code, /would overwrite/.test(stderr)], [2, true], line);
  }));
  assert.notEqual((await folder.cli("export", "latest", "-o", "cases.json")).code, 0);
  for (const [name, text] of Object.entries(READ)) assert.equal(folder.read(name), text);
});
