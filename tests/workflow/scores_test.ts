import assert from "node:assert/strict";
import { buildMatrix } from "../../change/matrix.ts";
import { checkSuite, compilePolicy, defineSuite, exampleChange, runSuite } from "../../mod.ts";
import { renderMatrixText } from "../../report/matrix_text.ts";
import { project } from "../support/cli.ts";

/** Each answer is its own score. */
const QUALITY = { type: "javascript", value: "Number(output)", threshold: 0, metric: "quality" };

const suiteOf = (baseline, candidate, assertions = [QUALITY]) =>
  defineSuite({
    slices: ["half"],
    targets: { baseline, candidate },
    cases: Array.from(
      { length: 12 },
      (_, i) => ({ id: `c${i}`, input: i, metadata: { half: i % 2, pair: Math.floor(i / 2) }, assertions }),
    ),
  });

async function check(baseline, candidate, assertions, options) {
  using folder = project();
  const suite = await suiteOf(baseline, candidate, assertions);
  const { decision } = await checkSuite(suite, { baselineTarget: "baseline", store: folder.path("store"), ...options });
  return {
    ...decision,
    blocking: decision.findings.filter(({ level }) => level === "block").map(({ subject }) => subject),
  };
}

Deno.test("a score that falls blocks, though every case still passes", async () => {
  const { verdict, change, findings } = await check(() => "0.95", () => "0.05");
  assert.deepEqual([verdict, change.summary.candidate.passed, findings[0].rule], ["block", 12, "no-score-drop"]);
  assert.equal(findings[0].message, "quality fell from 0.95 to 0.05");
  const { p_value, p_adjusted, ...figures } = change.summary.scores.quality;
  assert.deepEqual(figures, { baseline: 0.95, candidate: 0.05, delta: -0.9, delta_low: -0.9, delta_high: -0.9 });
  assert.ok(p_value < p_adjusted && p_adjusted < 0.05);
  assert.equal(change.cases[0].scores.quality.delta, -0.9);
});

Deno.test("a fall of at most min_score_drop passes, and costs no further round", async () => {
  const { verdict, change } = await check(() => "0.95", () => "0.9");
  assert.deepEqual([verdict, change.summary.rounds], ["pass", 1]);
  assert.equal(
    (await check(() => "0.95", () => "0.9", undefined, { params: { min_score_drop: 0.01 } })).verdict,
    "block",
  );
});

Deno.test("a score that falls in one slice blocks, though the whole holds", async () => {
  const { blocking, change } = await check(() => "0.6", ({ input }) => input % 2 ? "0.3" : "0.9");
  assert.deepEqual([blocking, change.summary.scores.quality.delta], [["half=1"], 0]);
});

Deno.test("a score that falls in a slice of two cases gets the rounds that prove it", async () => {
  const { blocking, change } = await check(() => "0.9", ({ input }) => input < 2 ? "0.7" : "0.9", undefined, {
    slices: ["pair"],
  });
  assert.deepEqual([blocking, change.slices[0].rounds > 2], [["pair=0"], true]);
});

Deno.test("a policy reads a score, and its test need give only the two means", async () => {
  const policy = await compilePolicy(
    "version: 1\nrules: [{ id: floor, require: summary.scores.quality.delta > -0.2 }]",
  );
  const verdict = (candidate) =>
    policy.judge(exampleChange({ summary: { scores: { quality: { baseline: 0.9, candidate } } } }), new Date()).verdict;
  assert.deepEqual([verdict(0.8), verdict(0.6)], ["pass", "block"]);
});

Deno.test("a member of a set, and an assertion that cannot fail, give scores too", async () => {
  const assertions = [
    { type: "assert_set", assert: [QUALITY, { type: "contains", value: "." }] },
    { type: "contains", value: "9", weight: 0, metric: "nines" },
  ];
  const { scores } = (await check(() => "0.9", () => "0.5", assertions)).change.summary;
  assert.deepEqual([scores.quality.delta, scores.nines.delta], [-0.4, -1]);
});

Deno.test("promptfoo's metric and __metric name scores, which a stored baseline keeps", async () => {
  const config = (score) => ({
    prompts: [score],
    providers: ["echo"],
    defaultTest: { assert: [{ ...QUALITY, metric: "Tone" }] },
    tests: "file://tests.csv",
  });
  const rows = Array.from({ length: 8 }, (_, i) => `${i},javascript:Number(output) / 2,${i < 4 ? "Half" : "Other"}`);
  using folder = project({
    "promptfooconfig.yaml": config("0.9"),
    "tests.csv": `n,__expected,__metric\n${rows.join("\n")}`,
  });
  await folder.cli("run");
  await folder.cli("promote", "latest");
  folder.env.DRIFTGATE_REDACT_KEY = "a key that is long enough to be accepted";
  await folder.cli("export", "latest", "--redact", "-o", "redacted.jsonl");
  folder.write({ "promptfooconfig.yaml": config("0.4") });
  for (const flags of [[], ["--baseline", "redacted.jsonl"]]) {
    const { code, stdout } = await folder.cli("check", ...flags);
    assert.equal(code, 1, stdout);
    assert.match(stdout, /Score Tone: 0\.90 → 0\.40 [^]*Score Half: 0\.45 → 0\.20[^]*Score Other: /);
  }
});

Deno.test("the matrix shows scores, cost and tokens, and breaks a tie by them", async () => {
  const reply = (output, cost_usd) => () => ({ output, usage: { input_tokens: 10, output_tokens: 5, cost_usd } });
  const matrix = async (...targets) => {
    using folder = project();
    return buildMatrix(await runSuite(await suiteOf(...targets), { targets: "all", store: folder.path("store") }));
  };
  const byScore = await matrix(reply("0.5", 0.01), reply("0.8", 0.02));
  assert.equal(byScore.winner, "candidate");
  assert.match(
    renderMatrixText(byScore),
    /score quality +0\.50 +0\.80\ncost a sample +\$0\.01\d* +\$0\.02\d*\ntokens a sample +15 +15/,
  );
  const byCost = await matrix(reply("0.8", 0.01), reply("0.8", 0.02));
  assert.equal(byCost.conclusion, "baseline and candidate have the same pass rate, 12/12, but baseline costs least.");
  assert.equal((await matrix(reply("0.8", 0.01), reply("0.8", 0.0101))).winner, undefined);
});
