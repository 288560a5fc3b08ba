import assert from "node:assert/strict";
import { confirmFlips } from "../../change/confirm.ts";
import { compareRuns } from "../../change/mod.ts";
import { runOf } from "../support/runs.ts";

/** Confirms one case, whose later samples follow the letters. Gives its status and how many samples each side has. */
async function confirm([before, laterBefore], [after, laterAfter], header = {}) {
  const runs = [runOf({ a: before, b: "P" }, header), runOf({ a: after, b: "P" }, header)];
  const [baseline, candidate] = [laterBefore, laterAfter].map((letters, side) => {
    const later = letters && runOf({ a: [before, after][side] + letters }).outcomes;
    return later && ((_id, repeat) => {
      runs[side].outcomes.push(later[repeat]);
      return Promise.resolve(later[repeat]);
    });
  });
  await confirmFlips(...runs, 4, { baseline, candidate });
  const { status, evidence } = compareRuns(...runs).cases[0];
  return [evidence ?? status, ...runs.map((run) => run.outcomes.length - 1)];
}

Deno.test("a flip that holds is confirmed", async () => {
  assert.deepEqual(await confirm(["P", "pppp"], ["F", "ffff"]), ["confirmed", 5, 5]);
  assert.deepEqual(await confirm(["P"], ["F", "ffff"]), ["confirmed", 1, 5]);
  assert.deepEqual(await confirm(["P", "eppp"], ["F", "ffff"]), ["confirmed", 5, 5]);
});

Deno.test("sampling stops at the baseline's first failure", async () => {
  assert.deepEqual(await confirm(["P", "pfpp"], ["F", "ffff"]), ["flaky", 3, 1]);
});

Deno.test("a candidate that failed once is looked at again, and may prove flaky", async () => {
  assert.deepEqual(await confirm(["PP", "pppp"], ["PF", "pfpf"]), ["flaky", 6, 6]);
});

Deno.test("other cases, and captured traces, are not sampled again", async () => {
  assert.deepEqual(await confirm(["PF", "pppp"], ["FF", "ffff"]), ["flaky", 2, 2]);
  assert.deepEqual(await confirm(["P", "pppp"], ["E", "ffff"]), ["errored", 1, 1]);
  assert.deepEqual(await confirm(["P", "pppp"], ["F", "ffff"], { target: { kind: "trace" } }), ["flip", 1, 1]);
});

Deno.test("a resumed run takes only the samples that it lacks", async () => {
  assert.deepEqual(await confirm(["Pppp", "pppp"], ["Ff", "ffff"]), ["confirmed", 5, 5]);
});
