import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compareRuns } from "../../change/compare_runs.ts";
import { regroup } from "../../change/groups.ts";
import { anyRun } from "./arbitrary_runs.ts";

Deno.test("a saved document that is sliced again has the slices of the runs", () => {
  const counts = ({ passed, total, errors, pass_rate }) => ({ passed, total, errors, pass_rate });
  const figures = ({ slices }) =>
    slices.map((slice) => ({ ...slice, baseline: counts(slice.baseline), candidate: counts(slice.candidate) }));
  let sliced = 0;
  fc.assert(
    fc.property(anyRun, anyRun, (baseline, candidate) => {
      const whole = compareRuns(baseline, candidate);
      sliced += whole.slices.length;
      assert.deepEqual(regroup(whole), whole);
      assert.deepEqual(figures(regroup(regroup(whole, []))), figures(whole));
    }),
    { seed: 1 },
  );
  assert.ok(sliced > 0);
});
