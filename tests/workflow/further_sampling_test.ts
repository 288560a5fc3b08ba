import assert from "node:assert/strict";
import { describeProgress } from "../../commands/_progress.ts";
import { checkSuite, compareRuns, defineSuite, openStore } from "../../mod.ts";
import { promoteRun } from "../../workflow/approve.ts";
import { project } from "../support/cli.ts";

/** Two targets that count their calls. The candidate fails the cases in `broken`, and `fixed` ones fail only before. */
async function counted({ cases = ["a", "b", "c"], broken = ["a"], fixed = [], ...settings } = {}) {
  const calls = { baseline: 0, candidate: 0 };
  const target = (side, failing) => ({ input }) => (calls[side]++, failing.includes(input) ? "no" : "yes");
  const suite = await defineSuite({
    targets: { baseline: target("baseline", fixed), candidate: target("candidate", broken) },
    cases: cases.map((id) => ({ id, input: id, assertions: [{ type: "equals", value: "yes" }] })),
    ...settings,
  });
  const folder = project();
  const check = async (options) =>
    (await checkSuite(suite, { baselineTarget: "baseline", store: folder.path("store"), ...options })).decision;
  return { calls, check, store: folder.path("store"), [Symbol.dispose]: folder[Symbol.dispose] };
}

Deno.test("a check samples further with no flags, and not where that is turned off", async () => {
  using usual = await counted();
  const progress = [];
  const { change } = await usual.check({ onProgress: (now) => progress.push(describeProgress(now, 1000)) });
  assert.deepEqual([change.cases[0].evidence, usual.calls], ["confirmed", { baseline: 8, candidate: 8 }]);
  assert.match(progress.at(-1), /^16\/16 \(10 further/);
  for (const [settings, options] of [[{ confirm: 0 }, {}], [{}, { confirm: 0 }]]) {
    using off = await counted(settings);
    const { verdict, change, findings } = await off.check(options);
    assert.deepEqual([verdict, change.cases[0].evidence, findings[0].unconfirmed], ["block", "flip", undefined]);
    assert.deepEqual(off.calls, { baseline: 3, candidate: 3 });
  }
});

Deno.test("doubt that --max-calls cuts short is inconclusive, and --resume pays for no sample twice", async () => {
  using suite = await counted();
  const cut = await suite.check({ maxCalls: 10 });
  assert.deepEqual([cut.verdict, cut.findings[0].level, cut.findings[0].unconfirmed], [
    "inconclusive",
    "inconclusive",
    true,
  ]);
  assert.deepEqual(suite.calls, { baseline: 5, candidate: 5 });
  const resumed = await suite.check({ resume: true });
  assert.deepEqual([resumed.verdict, resumed.change.cases[0].evidence], ["block", "confirmed"]);
  assert.deepEqual(suite.calls, { baseline: 8, candidate: 8 });
});

Deno.test("a checked candidate is compared with any other run as if it could not be sampled again", async () => {
  using suite = await counted({ broken: [] });
  const [first, second] = [await suite.check(), await suite.check()];
  const store = openStore(suite.store);
  const compare = (...sides) => compareRuns(...sides.map(({ run_id }) => store.resolve(run_id)));
  assert.ok(compare(second.change.baseline, second.change.candidate).candidate.sampling);
  assert.equal(compare(first.change.candidate, second.change.candidate).candidate.sampling, undefined);
});

Deno.test("a fix that --max-calls leaves unconfirmed does not hold a check up", async () => {
  using suite = await counted({ broken: [], fixed: ["a"] });
  const { verdict, change: { cases: [fixed] } } = await suite.check({ maxCalls: 6 });
  assert.deepEqual([verdict, fixed.status, fixed.unconfirmed], ["pass", "fixed", true]);
});

Deno.test("each shard confirms its own cases, by the standard of the whole suite", async () => {
  using suite = await counted({ cases: [..."abcdefgh"] });
  const shards = [await suite.check({ shard: "1/2" }), await suite.check({ shard: "2/2" })];
  assert.deepEqual(shards.map(({ verdict }) => verdict).sort(), ["block", "pass"]);
  for (const { change } of shards) {
    assert.deepEqual(change.candidate.sampling, { confirm: 30, live_baseline: true, cases: 8, shards: 2 });
  }
});

Deno.test("a check that the cache answers takes no further samples unless it is told to", async () => {
  const provider = (output) => ({ type: "mock", responses: [{ when: "true", output }] });
  using folder = project({
    "driftgate.yaml": {
      targets: {
        baseline: { kind: "prompt", text: "old", provider: provider("yes") },
        candidate: { kind: "prompt", text: "new", provider: provider("no") },
      },
      cases: [{ id: "a", input: "a", assertions: [{ type: "equals", value: "yes" }] }],
    },
  });
  const evidence = async (...flags) =>
    (await folder.cli("check", "--baseline-target", "baseline", "--cache", "--json", ...flags)).json.change.cases[0]
      .evidence;
  assert.deepEqual([await evidence(), await evidence(), await evidence("--confirm", "5")], [
    "confirmed",
    "flip",
    "confirmed",
  ]);
});

Deno.test("promote says what a stored baseline can catch, and what more repeats would", async () => {
  using suite = await counted({ broken: [] });
  const advice = async (repeat) => {
    await suite.check({ repeat });
    return (await promoteRun(openStore(suite.store), "latest", { baseline: "production" })).advice.join("\n");
  };
  assert.match(await advice(1), /With 1 sample a case.* never passes again\. With --repeat 5 .* falls to 25% or less/);
  assert.doesNotMatch(await advice(5), /--repeat/);
});
