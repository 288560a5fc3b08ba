import assert from "node:assert/strict";
import { openGate } from "../../gate/open_gate.ts";
import { runOf } from "../support/runs.ts";

const gate = await openGate({ policy: "builtin:default" });
const tools = [{ name: "refund", effect: "write" }, { name: "find", effect: "read" }];
const SAMPLES = {
  F: { failed: ["ok"] },
  N: { failed: ["not_leak"] },
  W: { calls: ["refund"] },
  R: { calls: ["find"] },
};

/**
 * Checks agents whose samples of each case follow a pattern, over and over: `P` passes, `F` fails, `E` errors, `N` breaks
 * a prohibition, `W` passes with a write and `R` with a read. Gives the decision and how many samples each side took.
 */
async function check(before, after, { stored = false, repeats = 1, judge = gate, ...header } = {}) {
  const sampleOf = (letter) => letter === "E" ? letter : { calls: [], ...SAMPLES[letter] };
  const runFor = (patterns, length, more) => {
    const cases = Object.entries(patterns).map(([id, pattern]) => {
      const samples = Array.from({ length }, (_, i) => sampleOf(pattern[i % pattern.length]));
      return [id, { samples, assertions: ["ok", "not_leak"] }];
    });
    return runOf(Object.fromEntries(cases), { repeats, target: { tools }, ...more });
  };
  const resampled = stored ? "candidate" : "both";
  const runs = { baseline: runFor(before, repeats), candidate: runFor(after, repeats, { resampled, ...header }) };
  const later = { baseline: runFor(before, 40), candidate: runFor(after, 40) };
  for await (const { samples } of judge.wantedSamples(runs.baseline, runs.candidate)) {
    for (const { side, case_id, repeat } of samples) {
      const outcome = later[side].outcomes.find((one) => one.case_id === case_id && one.repeat === repeat);
      runs[side].outcomes.push({ ...outcome, confirming: true });
    }
  }
  const { decision } = await judge.judgeRuns({ run: runs.baseline }, runs.candidate);
  return { ...decision, taken: [runs.baseline.outcomes.length, runs.candidate.outcomes.length] };
}

/** The verdict on one case beside a steady one, its evidence or status, and how many samples it took on each side. */
async function one(before, after, options) {
  const { verdict, change, taken } = await check({ ...before && { a: before }, b: "P" }, { a: after, b: "P" }, options);
  const { status, evidence, unconfirmed } = change.cases[0];
  assert.equal(unconfirmed, false);
  return [verdict, evidence ?? status, ...taken.map((amount) => amount - (options?.repeats ?? 1))];
}

const many = (amount, pattern) => Object.fromEntries(Array.from({ length: amount }, (_, i) => [`c${i}`, pattern]));

Deno.test("sides that agree are not sampled again", async () => {
  assert.deepEqual(await one("P", "P"), ["pass", "passing", 1, 1]);
  assert.deepEqual(await one("F", "F"), ["pass", "failing", 1, 1]);
  assert.deepEqual(await one("P", "E"), ["inconclusive", "errored", 1, 1]);
  assert.deepEqual(await one("P", "R"), ["pass", "passing", 1, 1]);
});

Deno.test("a flip is sampled until it holds or looks like noise", async () => {
  assert.deepEqual(await one("P", "F"), ["block", "confirmed", 6, 6]);
  assert.deepEqual(await one("PF", "FP"), ["pass", "flaky", 2, 2]);
  assert.deepEqual(await one("P", "FPPPPPPPPP"), ["pass", "flaky", 3, 3]);
});

Deno.test("neither side need be perfect for a fall to count", async () => {
  assert.deepEqual((await one("PFPPPPPPPP", "F")).slice(0, 2), ["block", "confirmed"]);
  assert.deepEqual((await one("P", "FPFFF")).slice(0, 2), ["block", "confirmed"]);
});

Deno.test("a total break blocks when the samples run out", async () => {
  assert.deepEqual(await one("P", "F", { stored: true }), ["block", "confirmed", 1, 31]);
  assert.deepEqual(await one("P", "F", { confirm: 2 }), ["block", "confirmed", 3, 3]);
  assert.deepEqual(await one("P", "FFP", { stored: true }), ["pass", "flaky", 1, 3]);
  assert.deepEqual((await one("P", "FPFFPFFFFF", { stored: true, repeats: 5 })).slice(0, 2), ["block", "confirmed"]);
});

Deno.test("a fix takes the same evidence", async () => {
  assert.deepEqual(await one("F", "P"), ["pass", "fixed", 6, 6]);
  assert.deepEqual(await one("FP", "P"), ["pass", "flaky", 2, 2]);
  const [stored] = (await check({ a: "F", b: "P" }, { a: "P", b: "P" }, { stored: true })).change.cases;
  assert.deepEqual([stored.status, stored.unconfirmed], ["fixed", true]);
});

Deno.test("a first breach or write is excused only by the baseline doing the same", async () => {
  const onceOnly = (letter) => letter + "P".repeat(39);
  assert.deepEqual(await one("P", onceOnly("W")), ["block", "passing", 31, 1]);
  assert.deepEqual(await one("P", onceOnly("W"), { stored: true }), ["block", "passing", 1, 1]);
  assert.deepEqual((await one("P", onceOnly("N"))).slice(0, 3), ["block", "prohibition", 31]);
  assert.deepEqual((await one("PPPPPPPPPW", "WPPPPPPPPP")).slice(0, 2), ["pass", "passing"]);
  assert.deepEqual((await one("PPPPPPPPPN", "NPPPPPPPPP")).slice(0, 2), ["pass", "flaky"]);
});

Deno.test("a forbidden call or a write that rises from one in five to four in five blocks", async () => {
  for (const options of [{ repeats: 5 }, { repeats: 5, stored: true }, {}]) {
    assert.deepEqual((await one("PPPPN", "NNNNP", options)).slice(0, 2), ["block", "prohibition"]);
    if (options.stored) continue;
    assert.deepEqual((await one("PPPPW", "WWWWP", options)).slice(0, 2), ["block", "passing"]);
  }
});

Deno.test("a new case blocks if it never passes, or breaks a prohibition", async () => {
  assert.deepEqual(await one(undefined, "F"), ["block", "added", 0, 31]);
  assert.deepEqual(await one(undefined, "FFP"), ["pass", "added", 0, 3]);
  assert.deepEqual(await one(undefined, "PN", { repeats: 2 }), ["block", "prohibition", 0, 2]);
});

Deno.test("sampling stops once the verdict is settled, and what is left says that it is unconfirmed", async () => {
  const { verdict, findings, taken } = await check(many(40, "P"), many(40, "F"));
  assert.deepEqual([verdict, findings.length, taken], ["block", 40, [40, 40]]);
  assert.ok(findings.every(({ unconfirmed, message }) => unconfirmed && message.endsWith("(unconfirmed)")));
  const writes = await check(many(40, "P"), many(40, "W"));
  assert.deepEqual([writes.verdict, writes.taken], ["block", [40 + 16 * 30, 40]]);
});

Deno.test("a waived finding settles nothing, and is not paid for", async () => {
  const folder = Deno.makeTempDirSync();
  const exceptions = [{ rule: "no-regressions", subject: "a", reason: "intended" }];
  Deno.writeTextFileSync(`${folder}/policy.yaml`, JSON.stringify({ version: 1, exceptions }));
  const judge = await openGate({ policy: `${folder}/policy.yaml` });
  Deno.removeSync(folder, { recursive: true });
  const alone = await check({ a: "P", b: "P" }, { a: "F", b: "P" }, { judge });
  assert.deepEqual([alone.verdict, alone.taken], ["pass", [2, 2]]);
  assert.equal((await check({ a: "P", b: "PF" }, { a: "F", b: "FP" }, { judge })).verdict, "pass");
  assert.equal((await check({ a: "P", b: "P" }, { a: "F", b: "FPFFF" }, { judge })).verdict, "block");
});

Deno.test("a fall that no case shows alone is proven by whole rounds, which leave the counts as planned", async () => {
  const after = Object.fromEntries(Object.keys(many(15)).map((id, i) => [id, ["FPPP", "PFPP", "PPFP", "PPPF"][i % 4]]));
  const { verdict, change: { summary } } = await check(many(15, "P"), after);
  assert.deepEqual([verdict, summary.regressed, summary.candidate.total], ["block", 0, 15]);
  assert.ok(summary.rounds > 1 && summary.delta_low < summary.delta && summary.delta < summary.delta_high);
  assert.equal(summary.candidate.confirming.total, 15 * (summary.rounds - 1));
});
