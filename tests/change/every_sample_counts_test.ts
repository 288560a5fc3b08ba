import assert from "node:assert/strict";
import { wantedSamples } from "../../change/wanted_samples.ts";
import { compareRuns } from "../../change/mod.ts";
import { calling, runOf } from "../support/runs.ts";

const compare = (before, after) => compareRuns(runOf(before), runOf(after));
const drifted = ({ drifts }) => drifts.map(({ tool, kind }) => `${tool} ${kind}`);

Deno.test("a prohibition that only a confirming sample breaks is a regression", () => {
  const assertions = ["ok", "not_leak"];
  const samples = ["P", "F", { confirming: true, failed: ["not_leak"] }];
  const [one] = compare({ a: { assertions, samples: "PP" } }, { a: { assertions, samples } }).cases;
  assert.deepEqual([one.evidence, one.candidate.failed], ["prohibition", ["not_leak", "ok"]]);
});

Deno.test("a tool that only a confirming sample calls is drift, and one of the case's tools", () => {
  const change = compare({ a: [calling()] }, { a: [calling(), { ...calling("pay"), confirming: true }] });
  assert.deepEqual([drifted(change), change.cases[0].candidate.tools], [["pay added"], ["pay"]]);
});

Deno.test("the calls of an answer that could not be graded are compared", () => {
  const ungraded = { ...calling("pay"), passed: undefined, output: "paid" };
  assert.deepEqual(drifted(compare({ a: [calling()] }, { a: [calling(), ungraded] })), ["pay added"]);
});

Deno.test("what a new case does with tools reaches the policy", () => {
  const violation = { tool: "pay", kind: "undeclared_tool", message: "not declared" };
  const { tools, calls, violations } = compare({ a: [calling()] }, {
    a: [calling()],
    fresh: [{ ...calling("pay"), violations: [violation] }],
  });
  assert.deepEqual(tools.map(({ name, status }) => `${name} ${status}`), ["pay added"]);
  assert.deepEqual(calls.map(({ case_id, tool }) => `${case_id}/${tool}`), ["fresh/pay"]);
  assert.deepEqual(violations, [{ case_id: "fresh", ...violation, is_new: true }]);
});

Deno.test("a reused failure of the baseline does not end the confirming", () => {
  const baseline = runOf({ a: "Pff" });
  for (const outcome of baseline.outcomes.slice(1)) outcome.reused = "cache";
  const candidate = runOf({ a: "F" }, { resampled: "both", confirm: 2 });
  const { samples } = wantedSamples(baseline, candidate, { alpha: 0.05, minScoreDrop: 0 });
  assert.deepEqual(samples.map(({ side, repeat }) => [side, repeat]), [["candidate", 1]]);
});

Deno.test("latencies are ordered as numbers", () => {
  const { candidate } = compare({ a: "P" }, { a: [900, 10_000, 80].map((latency_ms) => ({ latency_ms })) }).summary;
  assert.deepEqual([candidate.latency_p50_ms, candidate.latency_p95_ms], [900, 10_000]);
});

Deno.test("a key with twenty values is sliced by default, and one with more is not", () => {
  const slices = (length) => {
    const cases = { ...Array.from({ length }, (_, shop) => ({ metadata: { shop } })) };
    return compare(cases, cases).slices.length;
  };
  assert.deepEqual([slices(20), slices(21)], [20, 0]);
});
