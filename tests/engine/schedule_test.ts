import assert from "node:assert/strict";
import { schedule } from "../../engine/schedule.ts";
import { numbered, take } from "../runners/take.ts";

const jobs = (count, more) => Array.from({ length: count }, (_, repeat) => ({ repeat, ...more }));
const takenBy = (sample) => ({ sample });
const run = (jobs, options) => schedule(jobs, { take: (job, signal) => job.sample(job, signal), ...options });
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

Deno.test("each job is taken once, and as many at a time as asked", async () => {
  const done = [];
  let [active, most] = [0, 0];
  const executor = async (job) => {
    most = Math.max(most, ++active);
    await pause(job.repeat % 3);
    active--;
    return job;
  };
  await run(jobs(40, takenBy(executor)), { concurrency: 8, onSample: (_, { repeat }) => done.push({ repeat }) });
  assert.deepEqual([most, done.sort((a, b) => a.repeat - b.repeat)], [8, jobs(40)]);
});

Deno.test("an abort ends the run at once, even when samples never wait or never end", async () => {
  function* endless(executor) {
    for (;;) yield takenBy(executor);
  }
  for (const executor of [() => Promise.resolve({}), () => new Promise(() => {})]) {
    const signal = AbortSignal.timeout(10);
    await run(endless(executor), { concurrency: 4, signal, onSample: () => assert.ok(!signal.aborted) });
    assert.ok(signal.aborted);
  }
});

Deno.test("a sample that cannot be stored aborts the others", async () => {
  const signals = [];
  const executor = (
    { repeat },
    signal,
  ) => (signals.push(signal), repeat === 2 ? Promise.resolve({}) : new Promise(() => {}));
  await assert.rejects(
    run(jobs(100, takenBy(executor)), { concurrency: 3, onSample: () => assert.fail("disk full") }),
    /disk full/,
  );
  assert.deepEqual(signals.map(({ aborted }) => aborted), [true, true, true]);
});

Deno.test("the rate limit holds back all but the first request of its interval", async () => {
  const stop = new AbortController();
  let calls = 0;
  const call = () => (pause(50).then(() => stop.abort()), ++calls);
  await take(call, { cases: numbered(8), requests_per_minute: 1, signal: stop.signal });
  assert.equal(calls, 1);
});
