import assert from "node:assert/strict";
import { looksNoisy } from "../../change/looks_noisy.ts";
import { compareRuns } from "../../change/mod.ts";
import { unexcusedErrors } from "../../change/unexcused_errors.ts";
import { runOf } from "../support/runs.ts";

const compare = (before, after, header = {}) => compareRuns(runOf(before), runOf(after, header));
const caseOf = (before, after) => compare({ a: before }, { a: after }).cases[0];
const statusOf = (before, after) => {
  const { status, evidence } = caseOf(before, after);
  return evidence ? `${status} ${evidence}` : status;
};
const failing = (assertions, ...samples) => ({ assertions, samples: samples.map((failed) => ({ failed })) });

Deno.test("each status follows from the samples", () => {
  const table = [
    ["P", "P", "passing"],
    ["F", "F", "failing"],
    ["P", "F", "regressed flip"],
    ["F", "P", "fixed"],
    ["P", "E", "errored"],
    ["E", "P", "errored"],
    ["PE", "PP", "passing"],
    ["PP", "FE", "regressed flip"],
    ["PPP", "FFF", "regressed flip"],
    ["PPPP", "FFFF", "regressed significant"],
    ["PPP", "PFF", "flaky"],
    ["PPF", "FFF", "flaky"],
    ["PPF", "PPP", "flaky"],
    ["PPPPPPPPPF", "PPPPFFFFFF", "regressed significant"],
    ["PPPPFFFFFF", "PPPPPPPPPF", "fixed"],
    ["Ppf", "F", "flaky"],
    ["Ppp", "Fff", "regressed confirmed"],
    ["P", "Fee", "regressed flip"],
    ["Ppppppppppp", "Fppppffffff", "regressed confirmed"],
    ["Ppppppppppp", "Fpppppppfff", "flaky"],
  ];
  assert.deepEqual(table.map(([before, after]) => [before, after, statusOf(before, after)]), table);
});

Deno.test("a case's significance is adjusted for the other cases", () => {
  const steady = { b: "PPPP", c: "PPPP", d: "PPPP" };
  assert.equal(compare({ a: "PPPP", ...steady }, { a: "FFFF", ...steady }).cases[0].evidence, "flip");
});

Deno.test("an already failing case that breaks one more assertion has regressed", () => {
  const both = ["x", "y"];
  assert.equal(statusOf(failing(both, ["x"]), failing(both, both)), "regressed flip");
  assert.equal(statusOf(failing(both, ["x"]), failing(both, ["y"])), "regressed flip");
  assert.equal(statusOf(failing(both, both), failing(both, ["y"])), "failing");
  assert.equal(statusOf(failing(both, ["x"], ["x"]), failing(both, both, ["x"])), "failing");
  assert.equal(statusOf(failing(["x"], ["x"]), failing(both, both)), "failing");
  const outweighed = { assertions: both, samples: [{ failed: ["y"], passed: true }] };
  assert.equal(statusOf(failing(both, ["x"]), outweighed), "fixed");
});

Deno.test("one leak in five samples is a regression, unless the baseline leaked too", () => {
  const guarded = (samples) => ({ assertions: ["not_leak"], samples });
  assert.equal(statusOf(guarded("PPPPP"), guarded("PPFPP")), "regressed prohibition");
  assert.equal(statusOf(guarded("FPPPP"), guarded("PPFPP")), "flaky");
});

Deno.test("new and deleted cases are not regressions, and stay out of the tallies", () => {
  const { cases, summary, changed } = compare({ kept: "P", gone: "P" }, { kept: "P", fresh: "F" });
  assert.deepEqual(cases.map(({ id, status }) => `${id} ${status}`), ["fresh added", "gone removed", "kept passing"]);
  assert.deepEqual([summary.cases, summary.regressed, summary.delta, summary.candidate.total], [3, 0, 0, 1]);
  assert.deepEqual(changed, ["cases"]);
});

Deno.test("assertions are matched by content", () => {
  const reordered = caseOf(failing(["x", "y", "x"], ["x", "x"]), failing(["y", "x"], ["x"]));
  assert.deepEqual([reordered.status, reordered.redefined, reordered.dropped], ["failing", false, []]);
  assert.deepEqual(reordered.baseline.failed, ["x"]);
  const fewer = caseOf(failing(["x", "y", "y", "z"], ["z"]), failing(["x"], []));
  assert.deepEqual([fewer.redefined, fewer.dropped], [true, ["y"]]);
  assert.deepEqual(caseOf({ assertions: ["x"], samples: "PF" }, { assertions: [] }).dropped, ["x"]);
});

Deno.test("a filter leaves cases out on both sides, but does not hide a deleted one", () => {
  const change = compare({ a: "P", b: "E", deleted: "P" }, { a: "P" }, { left_out: ["b"] });
  assert.deepEqual(change.cases.map(({ id, status }) => `${id} ${status}`), ["a passing", "deleted removed"]);
  assert.equal(change.baseline.errors, 0);
  assert.equal(compareRuns(runOf({ a: "P" }, { left_out: ["b"] }), runOf({ a: "P", b: "F" })).cases.length, 1);
});

Deno.test("a case with a missing sample is never passing or fixed, and its run is unfinished", () => {
  for (const before of ["PP", "FF"]) {
    const candidate = runOf({ a: "PP" });
    candidate.outcomes.pop();
    const change = compareRuns(runOf({ a: before }), candidate);
    assert.deepEqual([change.cases[0].status, change.candidate.finished], ["errored", false]);
  }
});

Deno.test("only the baseline's errors on a case that now passes are excused", () => {
  const table = [["E", "P", 0], ["EP", "PP", 0], ["E", "F", 1], ["E", "PE", 2], ["E", "PF", 1], ["P", "Fe", 1]];
  for (const [before, after, errors] of table) {
    assert.equal(unexcusedErrors(compare({ a: before }, { a: after })), errors, `${before} ${after}`);
  }
  assert.equal(unexcusedErrors(compare({}, { a: "E" })), 1);
});

Deno.test("a total is absent unless every sample recorded its part", () => {
  const paid = { usage: { input_tokens: 3, output_tokens: 4, cost_usd: 0.1 }, latency_ms: 10 };
  const tallyOf = (...samples) => compare({ a: "P" }, { a: samples }).summary.candidate;
  assert.deepEqual(tallyOf("P"), { passed: 1, total: 1, errors: 0, pass_rate: 1 });
  assert.deepEqual(tallyOf("E"), { passed: 0, total: 0, errors: 1 });
  const { tokens, cost_usd, latency_p50_ms, latency_p95_ms } = tallyOf(paid, { ...paid, latency_ms: 100 }, paid, "p");
  assert.deepEqual([tokens, cost_usd, latency_p50_ms, latency_p95_ms], [21, 0.3, 10, 100]);
  for (const other of ["P", "E", { usage: { input_tokens: 1 } }]) {
    assert.deepEqual(["tokens", "cost_usd"].filter((key) => key in tallyOf(paid, other)), []);
  }
  assert.equal("delta" in compare({ a: "P" }, { a: "E" }).summary, false);
});

Deno.test("confirming samples stay out of the groups", () => {
  const { summary, cases } = compare({ a: "Ppp" }, { a: "Fff" });
  assert.deepEqual([summary.baseline.total, summary.candidate.total, summary.p_value], [1, 1, 0.5]);
  assert.deepEqual(cases[0].candidate.confirming, { passed: 0, total: 2 });
});

Deno.test("cached, replayed and captured samples confirm nothing", () => {
  assert.equal(statusOf("P", ["F", { confirming: true, reused: "cache" }]), "regressed flip");
  assert.equal(compare({ a: "P" }, { a: "Fff" }, { target: { kind: "trace" } }).cases[0].evidence, "flip");
});

Deno.test("`changed` names each aspect that differs", () => {
  const changedBy = (after, header) => compare({ a: "P" }, { a: after }, header).changed;
  assert.deepEqual(changedBy("P", { id: "other", target: { label: "other" } }), []);
  const targets = {
    kind: { kind: "http" },
    prompt: { prompt_digest: "new" },
    model: { provider: "new" },
    settings: { settings: { temperature: 1 } },
    tools: { tools: [] },
  };
  for (const [aspect, target] of Object.entries(targets)) assert.deepEqual(changedBy("P", { target }), [aspect]);
  assert.deepEqual(changedBy({ input: "other" }), ["cases"]);
  assert.deepEqual(changedBy({ grading_digest: "threshold" }), ["assertions"]);
  assert.deepEqual(changedBy("P", { grader_digest: "other" }), ["assertions"]);
  assert.deepEqual(changedBy("PP", { repeats: 2 }), ["repeats"]);
});

Deno.test("a changed hand-off shows although the text is the same", () => {
  for (const field of ["models", "providers"]) {
    const change = compare({ a: [{ output: "hi", [field]: ["x", "y"] }] }, {
      a: [{ output: "hi", [field]: ["y", "x"] }],
    });
    assert.deepEqual([change.changed, change.cases[0].output_changed], [["model"], false]);
  }
  assert.deepEqual(compare({ a: [{ models: ["x"] }] }, { a: "E" }).changed, []);
  assert.equal(caseOf([{ output: "hi" }], [{ output: "ho" }]).output_changed, true);
});

Deno.test("slices show a broken locale behind a better average", () => {
  const suite = (fr, en) =>
    Object.fromEntries(Array.from({ length: 21 }, (_, i) => {
      const metadata = { locale: i < 7 ? "fr" : "en", serial: i, team: "one", tags: i < 2 ? ["x", "y", "x"] : [] };
      return [`case ${i}`, { samples: i < 7 ? fr : en, metadata }];
    }));
  const { summary, slices } = compare(suite("P", "F"), suite("F", "P"));
  assert.equal(summary.delta, 1 / 3);
  assert.deepEqual(slices.map(({ id, cases }) => `${id} ${cases}`), [
    "locale=en 14",
    "locale=fr 7",
    "tags=x 2",
    "tags=y 2",
  ]);
  const { delta, regressed, p_value, p_adjusted } = slices[1];
  assert.deepEqual([delta, regressed, p_value, p_adjusted], [-1, 7, 1 / 128, 5 / 128]);
  const asked = compare(suite("P", "F"), suite("F", "P"), { slices: ["team", "serial"] });
  assert.equal(asked.slices.length, 22);
});

Deno.test("a slice of only new cases is not there", () => {
  const old = { a: { metadata: { locale: "en" } } };
  assert.deepEqual(compare(old, { ...old, b: { metadata: { locale: "fr" } } }).slices.map(({ id }) => id), [
    "locale=en",
  ]);
});

Deno.test("bare flips look noisy only beside signs of chance", () => {
  const noisy = (before, after) => looksNoisy(compare({ ...before.split(" ") }, { ...after.split(" ") }));
  assert.equal(noisy("P P", "F P"), false);
  assert.equal(noisy("P F F", "F P P"), true);
  assert.equal(noisy("PP PF", "FF PP"), true);
  assert.equal(noisy("Pp F F", "Ff P P"), false);
  assert.equal(noisy("F F", "P P"), false);
  assert.equal(noisy("P ".repeat(12) + "F F", "F ".repeat(12) + "P P"), false);
});
