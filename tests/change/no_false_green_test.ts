import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compareRuns } from "../../change/mod.ts";
import { anyRun } from "./arbitrary_runs.ts";

const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 300 });

Deno.test("a run compared with itself shows no change", async () => {
  await holds(anyRun, (run) => {
    const { changed, drifts, tools, cases, summary } = compareRuns(run, structuredClone(run));
    assert.deepEqual([changed, drifts, summary.regressed, summary.fixed, summary.delta ?? 0], [[], [], 0, 0, 0]);
    assert.deepEqual(tools.filter(({ status }) => status !== "kept"), []);
    assert.deepEqual(cases.filter((one) => one.redefined || one.output_changed || one.dropped.length > 0), []);
  });
});

Deno.test("shuffling cases, assertions or completion order changes nothing", async () => {
  await holds(anyRun, anyRun, fc.array(fc.nat(), { minLength: 7 }), (baseline, candidate, keys) => {
    let next = 0;
    const shuffle = (list) =>
      list.map((one) => [keys[next++ % keys.length], one]).sort(([a], [b]) => a - b).map(([, one]) => one);
    const shuffled = (run) => ({
      ...run,
      cases: shuffle(run.cases).map((one) => ({ ...one, assertions: shuffle(one.assertions) })),
      outcomes: shuffle(run.outcomes).map((one) => ({ ...one, failed: shuffle(one.failed) })),
    });
    assert.equal(
      JSON.stringify(compareRuns(shuffled(baseline), shuffled(candidate))),
      JSON.stringify(compareRuns(baseline, candidate)),
    );
  });
});

Deno.test("swapping the sides swaps added and removed", async () => {
  const swap = (word) => ({ added: "removed", removed: "added" })[word] ?? word;
  const presence = ({ cases }) => cases.map(({ status }) => swap(status) === status ? "shared" : status);
  await holds(anyRun, anyRun, (a, b) => {
    const [forth, back] = [compareRuns(a, b), compareRuns(b, a)];
    assert.deepEqual(presence(forth).map(swap), presence(back));
    // Only a rise in the candidate is weighed, so `rose` does not swap.
    const bare = ({ drifts }) => drifts.map(({ rose: _, ...drift }) => drift);
    assert.deepEqual(bare(forth).map((drift) => ({ ...drift, kind: swap(drift.kind) })), bare(back));
    // A baseline's totals are scaled to the candidate's repeats, so they do not swap.
    const counts = (tally) => Object.entries(tally).filter(([name]) => !/cost|tokens/.test(name));
    assert.deepEqual([forth.changed, counts(forth.summary.baseline)], [back.changed, counts(back.summary.candidate)]);
    const statuses = new Map(back.tools.map(({ name, status }) => [name, status]));
    for (const { name, status } of forth.tools) assert.equal(statuses.get(name) ?? "removed", swap(status));
  });
});

Deno.test("losing any sample leaves the run unfinished, and its case not passing", async () => {
  await holds(anyRun, anyRun, fc.nat(), (baseline, candidate, at) => {
    const lost = candidate.outcomes[at % candidate.outcomes.length];
    const change = compareRuns(baseline, { ...candidate, outcomes: candidate.outcomes.filter((one) => one !== lost) });
    assert.equal(change.candidate.finished, false);
    assert.match(change.cases.find(({ id }) => id === lost.case_id).status, /added|errored|regressed/);
  });
});

Deno.test("the document is plain JSON, each drift of arguments names some, and the runs are untouched", async () => {
  await holds(anyRun, anyRun, (baseline, candidate) => {
    const copies = structuredClone([baseline, candidate]);
    const change = compareRuns(baseline, candidate);
    assert.deepEqual(structuredClone(change), JSON.parse(JSON.stringify(change)));
    for (const { kind, paths } of change.drifts) assert.equal(paths.length > 0, kind === "args");
    assert.deepEqual(structuredClone([baseline, candidate]), copies);
  });
});
