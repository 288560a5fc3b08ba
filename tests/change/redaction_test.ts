import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fingerprint } from "../../base/model/digest.ts";
import { compareRuns } from "../../change/mod.ts";
import { redactRun } from "../../change/redact_run.ts";
import { alignRedacted } from "../../change/redaction.ts";
import { runOf } from "../support/runs.ts";
import { anyRun } from "./arbitrary_runs.ts";

const KEY = "a key for tests";

function privateRun({ amount = 1, failed = [], output = "SECRET output", more = [] } = {}) {
  const args = { card: { number: "SECRET", amount }, "SECRET@example.invalid": true };
  const violations = [{ tool: "pay", kind: "invalid_args", message: "SECRET" }];
  const testCase = {
    derived_id: true,
    input: "SECRET input",
    metadata: { customer: "SECRET", note: "SECRET note" },
    assertions: ["contains SECRET", "not_contains SECRET"],
    samples: [{ output, failed, violations, calls: [["pay", args], ...more] }],
  };
  return runOf({ "SECRET-id": testCase }, {
    slices: ["customer"],
    filter: ["customer=SECRET"],
    left_out: ["SECRET-other"],
    target: {
      prompt: "SECRET prompt",
      prompt_digest: "prompt",
      settings: { body: "SECRET" },
      tools: [{ name: "pay", effect: "write", description: "SECRET", args_schema: { enum: ["SECRET"] } }],
    },
  });
}

async function compareRedacted(before, after, key) {
  const stored = JSON.parse(JSON.stringify(await redactRun(before, key)));
  const { baseline, candidate, notes } = await alignRedacted(stored, after, key);
  return { change: compareRuns(baseline, candidate), notes };
}

Deno.test("a redacted run holds no private text, nor a plain digest of an input or output", async () => {
  const text = JSON.stringify(await redactRun(privateRun(), KEY));
  for (const secret of ["SECRET", KEY, fingerprint("SECRET input"), fingerprint("SECRET output")]) {
    assert.equal(text.includes(secret), false, secret);
  }
  assert.ok(text.includes("card"));
});

Deno.test("the change is the same as without redaction", async () => {
  for (const after of [privateRun(), privateRun({ amount: 2, output: "other", failed: ["not_contains SECRET"] })]) {
    assert.deepEqual(await compareRedacted(privateRun(), after, KEY), {
      change: compareRuns(privateRun(), after),
      notes: [],
    });
  }
});

Deno.test("scores and what the model was offered are compared as they are without redaction", async () => {
  const runWith = (score, prompt) => {
    const run = privateRun();
    run.cases[0].metrics = [{ id: "SECRET member", name: "tone" }];
    run.outcomes[0].scores = { "SECRET member": score };
    const tools = [{ name: "pay", description: prompt, schema: "SECRET schema" }];
    run.outcomes[0].offered = { system_prompts: [prompt], tools };
    return run;
  };
  const before = runWith(0.9, "SECRET old");
  assert.doesNotMatch(JSON.stringify(await redactRun(before, KEY)), /SECRET/);
  for (const [prompt, changed] of [["SECRET old", []], ["new", ["prompt", "tools"]]]) {
    const { change } = await compareRedacted(before, runWith(0.4, prompt), KEY);
    assert.deepEqual(change, compareRuns(before, runWith(0.4, prompt)));
    assert.deepEqual([change.summary.scores.tone.baseline, change.changed], [0.9, changed]);
  }
});

Deno.test("redaction changes no status and no drift", async () => {
  const statuses = ({ cases }) =>
    cases.map(({ id, status, evidence, dropped }) => [id, status, evidence, dropped.length]);
  const drifts = ({ drifts }) => drifts.map(({ case_id, tool, kind, paths }) => [case_id, tool, kind, paths.length]);
  const property = fc.asyncProperty(anyRun, anyRun, async (before, after) => {
    const plain = compareRuns(before, after);
    const { change } = await compareRedacted(before, after, KEY);
    assert.deepEqual([statuses(change), drifts(change), change.changed], [
      statuses(plain),
      drifts(plain),
      plain.changed,
    ]);
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("a wrong or missing key, or a redacted candidate, is an error", async () => {
  const redacted = await redactRun(privateRun(), KEY);
  await assert.rejects(alignRedacted(redacted, privateRun(), "another"), /DRIFTGATE_REDACT_KEY is not the key/);
  for (const none of [undefined, ""]) {
    await assert.rejects(alignRedacted(redacted, privateRun(), none), /DRIFTGATE_REDACT_KEY is not set/);
  }
  await assert.rejects(alignRedacted(privateRun(), redacted, KEY), /it is redacted/);
  await assert.rejects(redactRun(redacted, "another"), /already redacted/);
  assert.throws(() => compareRuns(redacted, privateRun()), /it is redacted/);
});
