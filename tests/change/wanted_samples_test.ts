import assert from "node:assert/strict";
import { compareRuns } from "../../change/compare_runs.ts";
import { wantedSamples } from "../../change/wanted_samples.ts";
import { runOf } from "../support/runs.ts";

/** Confirms one case, whose later samples follow the letters. Gives its status and how many samples each side has. */
function confirm([before, laterBefore], [after, laterAfter]) {
  const runs = [runOf({ a: before, b: "P" }), runOf({ a: after, b: "P" })];
  const later = [before + (laterBefore ?? ""), after + laterAfter].map((letters) => runOf({ a: letters }).outcomes);
  for (let round; (round = wantedSamples(...runs, { perCase: 4, liveBaseline: !!laterBefore })).length > 0;) {
    for (const { side, repeat } of round) {
      const index = side === "baseline" ? 0 : 1;
      runs[index].outcomes.push(later[index][repeat]);
    }
  }
  const { status, evidence } = compareRuns(...runs).cases[0];
  return [evidence ?? status, ...runs.map((run) => run.outcomes.length - 1)];
}

Deno.test("a flip that holds is confirmed", () => {
  assert.deepEqual(confirm(["P", "pppp"], ["F", "ffff"]), ["confirmed", 5, 5]);
  assert.deepEqual(confirm(["P"], ["F", "ffff"]), ["confirmed", 1, 5]);
  assert.deepEqual(confirm(["P", "eppp"], ["F", "ffff"]), ["confirmed", 5, 5]);
});

Deno.test("sampling stops at the baseline's first failure", () => {
  assert.deepEqual(confirm(["P", "pfpp"], ["F", "ffff"]), ["flaky", 3, 1]);
});

Deno.test("a candidate that failed once is looked at again, and may prove flaky", () => {
  assert.deepEqual(confirm(["PP", "pppp"], ["PF", "pfpf"]), ["flaky", 6, 6]);
});

Deno.test("other cases are not sampled again", () => {
  assert.deepEqual(confirm(["PF", "pppp"], ["FF", "ffff"]), ["flaky", 2, 2]);
  assert.deepEqual(confirm(["P", "pppp"], ["E", "ffff"]), ["errored", 1, 1]);
});

Deno.test("a resumed run takes only the samples that it lacks", () => {
  assert.deepEqual(confirm(["Pppp", "pppp"], ["Ff", "ffff"]), ["confirmed", 5, 5]);
});
