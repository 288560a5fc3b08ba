import assert from "node:assert/strict";
import { compareRuns } from "../../change/mod.ts";
import { unexcusedErrors } from "../../change/unexcused_errors.ts";
import { runOf } from "../support/runs.ts";

/** The run without one sample of case "a". */
function losing(run, lost) {
  return { ...run, outcomes: run.outcomes.filter(({ case_id, repeat }) => case_id !== "a" || repeat !== lost) };
}

Deno.test("a case that both runs have is compared, even if a header says that it was left out", () => {
  const { cases } = compareRuns(runOf({ a: "P" }, { left_out: ["a"] }), runOf({ a: "F" }));
  assert.deepEqual(cases.map(({ status }) => status), ["regressed"]);
});

Deno.test("a run that was not sealed is unfinished, though no sample is missing", () => {
  const whole = runOf({ a: "P" });
  assert.equal(compareRuns(whole, { ...whole, finished: false }).candidate.finished, false);
});

Deno.test("one missing sample of the baseline leaves its case errored and its run unfinished", () => {
  const whole = runOf({ a: "PP", b: "PP" });
  const { cases, baseline } = compareRuns(losing(whole, 1), whole);
  assert.deepEqual([cases.map(({ status }) => status), baseline.finished], [["errored", "passing"], false]);
});

Deno.test("a confirming sample does not stand in for a missing planned one", () => {
  const { cases, candidate } = compareRuns(runOf({ a: "PP" }), losing(runOf({ a: "PPp" }), 1));
  assert.deepEqual([cases[0].status, candidate.finished], ["errored", false]);
});

Deno.test("a missing sample makes the totals unknown, and not smaller", () => {
  const paid = { usage: { input_tokens: 1, output_tokens: 1, cost_usd: 1 } };
  const whole = runOf({ a: [paid, paid] });
  const { baseline, candidate } = compareRuns(whole, losing(whole, 1)).summary;
  assert.deepEqual([baseline.tokens, baseline.cost_usd], [4, 2]);
  assert.deepEqual([candidate.tokens, candidate.cost_usd], [undefined, undefined]);
});

Deno.test("a candidate with no sample excuses no error of the baseline", () => {
  assert.equal(unexcusedErrors(compareRuns(runOf({ a: "E" }), losing(runOf({ a: "P" }), 0))), 1);
});

Deno.test("an errored sample does not count as one in which an assertion held", () => {
  const assertions = ["x", "y"];
  const before = runOf({ a: { assertions, samples: [{ failed: ["x"] }] } });
  const after = runOf({ a: { assertions, samples: [{ failed: assertions }, "E"] } });
  assert.equal(compareRuns(before, after).cases[0].status, "regressed");
});
