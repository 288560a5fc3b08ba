import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { measureSuggest } from "../../bench/support/seeded_faults.ts";
import { outcomeOf } from "../../base/model/outcome.ts";
import { compareRuns } from "../../change/mod.ts";
import { compilePolicy } from "../../policy/mod.ts";
import { suggestPolicy } from "../../policy/suggest/suggest_policy.ts";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";
import { NOW } from "./_support.ts";

const call = (name, input, output = "fine", more = {}) => ({ type: "tool", name, input, output, ...more });
const find = (id, output) => call("findOrder", { id }, output);
const refund = (id, amount = 40, more = {}) => call("issue_refund", { "order-id": id, amount }, "done", more);

/** A run with one passing sample for each trace. The user names the order SECRET-17. */
function runOf(traces) {
  const samples = traces.map((trace, i) => ({ case_id: `case-${i}`, repeat: 0, passed: true, output: "ok", trace }));
  const target = { label: "agent", kind: "agent", settings: {} };
  return {
    header: { id: "run", project: "p", created_at: "", target, repeats: 1, ignore_args: [], provenance: {} },
    cases: samples.map(({ case_id }) => ({ id: case_id, digest: "", metadata: {}, assertions: [], samples: 1 })),
    outcomes: samples.map(outcomeOf),
    finished: true,
    evidence: (id) => ({ input: "About SECRET-17", samples: samples.filter(({ case_id }) => case_id === id) }),
  };
}

async function judged(draft, traces) {
  const policy = await compilePolicy(draft.policy);
  const run = runOf(traces);
  const { findings, causes } = policy.judge(compareRuns(run, run, { reads: policy.reads }), NOW);
  assert.deepEqual(causes, []);
  return [...new Set(findings.filter(({ level }) => level === "block").map(({ rule }) => rule))];
}

const GOOD = [find("SECRET-17"), refund("SECRET-17")];

Deno.test("a draft catches each departure from what the passing samples did, and holds none of their text", async () => {
  const draft = suggestPolicy([runOf([GOOD, GOOD])], "p.yaml");
  assert.doesNotMatch(draft.policy + draft.tests, /SECRET/);
  const together = refund("SECRET-17", 40, { turn: 1 });
  for (
    const [trace, ...rules] of [
      [GOOD],
      [[...GOOD, call("wipe", {})], "only-known-tools"],
      [[refund("SECRET-17")], "find-order-first"],
      [[find("SECRET-17", "Error: no such order"), refund("SECRET-17")], "find-order-first"],
      [[find("X9"), refund("X9")], "no-invented-ids"],
      [[find("SECRET-17"), refund("SECRET-17", 5000)], "issue-refund-amount-in-range"],
      [[find("SECRET-17"), together, together], "no-repeated-writes", "few-writes-in-a-sample"],
      [[...GOOD, refund("SECRET-17", 41)], "few-writes-in-a-sample"],
    ]
  ) assert.deepEqual(await judged(draft, [trace]), rules);
});

Deno.test("a draft is a valid policy that its own samples keep, whatever the tools are called", async () => {
  const name = fc.constantFrom("get_a", "getB", "pay", "no regressions", 'x"${y}\n# z: \\', "get_${a}", "注文");
  const value = fc.constantFrom("SECRET-17", "X9", 0, 0.5, 7, -1, null, ["X9"]);
  const args = fc.dictionary(fc.constantFrom("id", "in", "a.b", "${n}", "amount"), value, { maxKeys: 2 });
  const step = fc.tuple(name, args, fc.constantFrom("X9", "Error")).map((parts) => call(...parts));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(step, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 }),
      async (traces) => {
        const twice = [...traces, ...traces];
        assert.deepEqual(await judged(suggestPolicy([runOf(twice)], "p.yaml"), twice), []);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

Deno.test("policy suggest writes a policy whose tests pass, learns nothing from failures, and replaces no file", async () => {
  const agent = (output, trace) => ({ kind: "agent", command: ["echo", JSON.stringify({ output, trace })] });
  using folder = project({
    "driftgate.yaml": {
      project: "p",
      targets: { good: agent("ok", GOOD), bad: agent("no", [call("wipe", {})]), silent: agent("ok") },
      cases: ["a", "b"].map((id) => ({ id, input: "SECRET-17", assertions: [{ type: "contains", value: "ok" }] })),
    },
  });
  await folder.cli("run", "--all");
  const suggest = (...args) => folder.cli("policy", "suggest", ...args);
  assert.equal((await suggest("good", "bad", "-o", "rules/shop.policy.yaml")).code, 0);
  const written = folder.read("rules/shop.policy.yaml");
  assert.match(written, /# Supported by 2 samples/);
  assert.doesNotMatch(written, /wipe/);
  assert.equal((await suggest("good")).stdout, written);
  const tested = (await folder.cli("policy", "test", "--json")).json;
  assert.deepEqual([tested.passed, tested.failed, tested.untested], [12, 0, []]);
  for (
    const [args, words] of [
      [["good", "-o", "rules/shop.policy.yaml"], /already there/],
      [["bad"], /no sample passed/],
      [["silent"], /no passing sample recorded a tool call/],
    ]
  ) {
    const { code, stderr } = await suggest(...args);
    assert.equal(code, 2);
    assert.match(stderr, words);
  }
});

Deno.test("on tau-bench, a draft flags few good runs and most seeded faults", { ignore: NO_CORPUS }, async () => {
  const { clean, allFaults } = await measureSuggest(join(CORPUS, "trajectories/tau-bench-gpt-4o-airline.json"), false);
  assert.equal(clean.total, 41);
  assert.ok(clean.flagged <= 0.1 * clean.total, JSON.stringify(clean));
  assert.ok(allFaults.total > 50 && allFaults.flagged >= 0.8 * allFaults.total, JSON.stringify(allFaults));
});
