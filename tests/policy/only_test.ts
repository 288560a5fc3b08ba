import assert from "node:assert/strict";
import { Gate } from "../../gate/gate.ts";
import { compilePolicy } from "../../policy/mod.ts";
import { runOf } from "../support/runs.ts";
import { decide, only, refusal } from "./_support.ts";

const RULE = { each: "calls", require: "call.args.amount <= 500" };

/** A digit is a sample that breaks the rule that often. The rule cannot judge `?`, and `E` broke it and then crashed. */
function sampleOf(letter) {
  const over = ["refund", { amount: 900 }];
  if (letter === "?") return { calls: [over, ["refund", {}]] };
  if (letter === "E") return { calls: [over], passed: undefined };
  return { calls: [["refund", { amount: 1 }], ...Array(Number(letter)).fill(over)] };
}

/** Checks agents whose samples of each case follow a pattern, over and over. With `live`, they can be sampled again. */
async function check(kind, before, after, { live = false, repeats = 1 } = {}) {
  const gate = new Gate(await compilePolicy(JSON.stringify(only({ ...RULE, only: kind }))));
  const runFor = (patterns, length, header) => {
    const samplesOf = (pattern) => Array.from({ length }, (_, i) => sampleOf(pattern[i % pattern.length]));
    const cases = Object.entries({ steady: "0", ...patterns }).map(([id, pattern]) => [id, samplesOf(pattern)]);
    return runOf(Object.fromEntries(cases), { repeats, ...header });
  };
  const runs = { baseline: runFor(before, repeats), candidate: runFor(after, repeats, live && { resampled: "both" }) };
  const later = { baseline: runFor(before, 40), candidate: runFor(after, 40) };
  for await (const { samples } of gate.wantedSamples(runs.baseline, runs.candidate)) {
    for (const { side, case_id, repeat } of samples) {
      const outcome = later[side].outcomes.find((one) => one.case_id === case_id && one.repeat === repeat);
      runs[side].outcomes.push({ ...outcome, confirming: true });
    }
  }
  const { decision } = await gate.judgeRuns({ run: runs.baseline }, runs.candidate);
  const further = runs.baseline.outcomes.filter(({ confirming }) => confirming).length;
  return { ...decision, further, cases: [...new Set(decision.findings.map(({ case_id }) => case_id))] };
}

const many = (pattern, length = 12) => Object.fromEntries(Array.from({ length }, (_, i) => [`case-${i}`, pattern(i)]));

Deno.test("only: new keeps the samples that are worse than any of the baseline's", async () => {
  const before = { same: "01", fewer: "22", more: "10", first: "00", unjudged: "??", crashed: "EE" };
  const after = { same: "11", fewer: "10", more: "12", first: "01", unjudged: "10", crashed: "10", added: "10" };
  const { findings, cases } = await check("new", before, after, { repeats: 2 });
  assert.deepEqual(cases, ["added", "crashed", "first", "more", "unjudged"]);
  assert.deepEqual(findings.filter(({ case_id }) => case_id === "more").map(({ sample }) => sample), [1, 1]);
});

Deno.test("only: new samples a live baseline again before it blocks", async () => {
  const never = await check("new", { a: "0" }, { a: "1" }, { live: true });
  assert.deepEqual([never.verdict, never.further, never.findings[0].unconfirmed], ["block", 30, undefined]);
  const asOften = await check("new", { a: "001" }, { a: "100" }, { live: true });
  assert.equal(asOften.verdict, "pass");
  assert.ok(asOften.further > 0);
  assert.equal((await check("new", { a: "0000000001" }, { a: "1" }, { live: true })).verdict, "block");
  assert.equal((await check("new", { a: "01" }, { a: "2" }, { live: true })).verdict, "block");
  assert.equal((await check("new", { a: "1" }, { a: "1" }, { live: true })).further, 0);
});

Deno.test("only: increase blocks a rise beyond chance, and takes further rounds to tell", async () => {
  const [clean, third, all] = [many(() => "0"), many((i) => i < 3 ? "1" : "0"), many(() => "1")];
  assert.equal((await check("increase", clean, all)).verdict, "block");
  assert.equal((await check("increase", clean, third)).verdict, "pass");
  assert.equal((await check("increase", clean, third, { live: true })).verdict, "block");
  assert.equal((await check("increase", all, all, { live: true })).verdict, "pass");
  assert.equal((await check("increase", many(() => "?"), third)).verdict, "block");
});

Deno.test("a policy test may give arguments alone, or calls under their samples", async () => {
  const made = [{ value: "X", origins: [] }];
  const invented = only({ each: "arguments", require: "size(argument.origins) > 0", only: "new" });
  assert.equal((await decide(invented, { arguments: made })).verdict, "block");
  assert.equal((await decide(invented, { arguments: made, baseline_arguments: made })).verdict, "pass");
  const samples = [{ calls: [{}] }, { calls: [{}, {}] }];
  const { findings } = await decide(only({ each: "samples", require: "size(sample.calls) < 2" }), { samples });
  assert.deepEqual(findings.map(({ subject, sample }) => [subject, sample]), [["case", 1]]);
});

Deno.test("only needs a list that both sides have", async () => {
  const [{ message }] = await refusal(only({ each: "cases", require: "true", only: "new" }));
  assert.match(message, /"only" needs "each" to be calls, arguments or samples/);
});
