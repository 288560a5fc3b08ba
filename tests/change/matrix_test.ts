import assert from "node:assert/strict";
import { buildMatrix } from "../../change/matrix.ts";
import { project } from "../support/cli.ts";
import { runOf } from "../support/runs.ts";

const target = (label, cases, header) => runOf(cases, { id: label, target: { label }, ...header });

Deno.test("no winner is named while a cell is missing, or the runs cannot be told apart", () => {
  const best = target("best", { a: "P", b: "P" });
  const table = [
    [target("other", { a: "F" }), /missing or errored for 1 case of other/],
    [target("other", { a: "F", b: "FE" }), /missing or errored for 1 case of other/],
    [{ ...target("other", { a: "F", b: "F" }), finished: false }, /unfinished/],
    [target("other", { a: "F", b: { input: "easier" } }), /differ in the input or assertions of 1 case/],
    [target("other", { a: "PP", b: "PP" }), /best and other have the same pass rate/],
  ];
  for (const [other, reason] of table) {
    const { winner, conclusion } = buildMatrix([best, other]);
    assert.equal(winner, undefined);
    assert.match(conclusion, reason);
  }
});

Deno.test("the cases of other shards are missing, and those outside a shared filter are not", () => {
  const winner = (header) => buildMatrix([target("x", { a: "P" }, header), target("y", { a: "F" }, header)]).winner;
  assert.equal(winner({ left_out: ["b"], filter: ["id=a"] }), "x");
  assert.equal(winner({ left_out: ["b"], shard: { index: 1, count: 2 } }), undefined);
});

Deno.test("runs of one target are told apart, and those of two projects are refused", () => {
  const [first, second] = ["1", "2"].map((id) => target("x", { a: "P" }, { id }));
  assert.deepEqual(buildMatrix([first, second]).targets.map(({ label }) => label), ["x 1", "x 2"]);
  assert.throws(() => buildMatrix([first, target("y", {}, { project: "else" })]), /projects project, else/);
});

Deno.test("`matrix` shows each target's newest run against each slice", async () => {
  const mock = (when) => ({
    kind: "prompt",
    file: "prompt.md",
    provider: { type: "mock", responses: [{ when, output: "right" }] },
  });
  using folder = project({
    "prompt.md": "Answer.",
    "driftgate.yaml": {
      project: "support",
      slices: ["locale"],
      defaults: { assertions: [{ type: "contains", value: "right" }] },
      targets: { old: mock('variables.locale == "fr"'), new: mock('variables.locale == "en"') },
      cases: ["en", "en", "fr"].map((locale, i) => ({ id: `case-${i}`, input: "Hello", variables: { locale } })),
    },
  });
  const empty = await folder.cli("matrix");
  assert.deepEqual([empty.code, /there are no runs/.test(empty.stderr)], [2, true]);

  await folder.cli("run", "--all");
  const { stdout } = await folder.cli("matrix", "-o", "matrix.html");
  assert.match(stdout, /slice +old +new\nall +1\/3 +2\/3\nlocale=en +0\/2 +2\/2\nlocale=fr +1\/1 +0\/1\n/);
  assert.match(stdout, /new has the highest pass rate.*within chance.*trails on locale=fr/);
  assert.match(folder.read("matrix.html"), /locale=fr/);

  await folder.cli("run", "-t", "old", "--filter", "locale=fr");
  const { json } = await folder.cli("matrix", "new", "old", "--json");
  assert.deepEqual([json.winner, json.rows[0].cells.map(({ missing }) => missing)], [undefined, [0, 2]]);
  assert.match((await folder.cli("matrix")).stdout, /1\/1 \(2 missing\)/);
  for (const path of ["matrix.md", "prompt.md/matrix.html"]) {
    const refused = await folder.cli("matrix", "-o", path);
    assert.deepEqual([refused.code, /Cannot write/.test(refused.stderr)], [2, true]);
  }
});
