// Whole runs against simulated servers, on a clock that the test moves.
import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import { Pace } from "../../runners/pace.ts";

const [SAMPLES, LATENCY_MS, ROUND_TRIP_MS] = [400, 1000, 60];
const UNNAMED = Symbol("a refusal that names no wait");

/** Each server is given the time, and gives the wait of a refusal or nothing. */
function bucket(perSecond, size) {
  let [tokens, filled] = [size, 0];
  return (now) => {
    [tokens, filled] = [Math.min(size, tokens + (now - filled) * perSecond / 1000), now];
    return tokens < 1 ? 1000 : void tokens--;
  };
}

/** Another run may have `used` some of the first minute's allowance. */
function perMinute(allowed, used = 0) {
  let end = 60_000;
  return (now) => {
    if (now >= end) [end, used] = [now + 60_000, 0];
    return ++used > allowed ? end - now : undefined;
  };
}

function atRandom(percent, seed) {
  const draws = Array.from(fc.sample(fc.noBias(fc.nat(99)), { seed, numRuns: 2 * SAMPLES }));
  return () => draws.pop() < percent ? UNNAMED : undefined;
}

function simulatedClock() {
  const real = { setTimeout, clearTimeout };
  const timers = new Set();
  let now = 0;
  performance.now = () => now;
  globalThis.setTimeout = (wake, ms) => {
    const timer = { at: now + ms, wake };
    return timers.add(timer) && timer;
  };
  globalThis.clearTimeout = (timer) => timers.delete(timer);
  return {
    async run() {
      for (await setImmediate(); timers.size > 0; await setImmediate()) {
        const next = timers.values().reduce((first, timer) => timer.at < first.at ? timer : first);
        timers.delete(next);
        now = next.at;
        next.wake();
      }
    },
    [Symbol.dispose]: () => delete performance.now && Object.assign(globalThis, real),
  };
}

async function simulate(server, adapts = true) {
  using clock = simulatedClock();
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const pace = Object.assign(new Pace(), { adapts });
  let [begun, ended, refused, mostAttempts] = [0, 0, 0, 0];
  async function take() {
    for (let attempts = 1;; attempts++) {
      mostAttempts = Math.max(mostAttempts, attempts);
      const flight = await pace.of("model").start(new AbortController().signal);
      const wait = server(performance.now());
      await sleep(wait === undefined ? LATENCY_MS : ROUND_TRIP_MS);
      if (wait === undefined) return flight?.answered(LATENCY_MS, 120_000);
      refused++;
      flight?.refused(wait === UNNAMED ? 1000 : wait);
      // As a sender waits, with its mean jitter.
      await sleep(wait === UNNAMED ? 875 * 2 ** (attempts - 1) : wait);
    }
  }
  function fill() {
    for (; begun < SAMPLES && begun - ended < pace.limit; begun++) take().then(() => fill(ended++));
  }
  fill();
  await clock.run();
  assert.equal(ended, SAMPLES);
  return { seconds: performance.now() / 1000, refusedShare: refused / (SAMPLES + refused), mostAttempts };
}

Deno.test("a true limit refuses at most one request in twenty, and is nearly used up", async () => {
  const limits = [[bucket(6, 6), 67], [bucket(2, 5), 199], [bucket(1, 50), 351], [perMinute(60), 366]];
  for (const [server, leastSeconds] of limits) {
    const { seconds, refusedShare } = await simulate(server);
    assert.ok(refusedShare > 0 && refusedShare <= 0.05, `${refusedShare} of ${leastSeconds}`);
    assert.ok(seconds < 1.3 * leastSeconds, `${seconds} of ${leastSeconds}`);
  }
});

Deno.test("an allowance that another run used up is not taken for a slow limit", async () => {
  for (const left of [0, 1, 5, 30]) {
    const { seconds } = await simulate(perMinute(500, 500 - left));
    assert.ok(seconds < 180, `${seconds} with ${left} left`);
  }
});

Deno.test("a limit by the minute that names no wait takes no sample more than its five attempts", async () => {
  const limit = perMinute(60);
  assert.ok((await simulate((now) => limit(now) && UNNAMED)).mostAttempts <= 5);
});

Deno.test("refusals at random cost no more time, on average, than eight at a time would take", async () => {
  for (const percent of [1, 5, 15]) {
    let [adaptive, fixed] = [0, 0];
    for (let seed = 1; seed <= 6; seed++) {
      adaptive += (await simulate(atRandom(percent, seed))).seconds;
      fixed += (await simulate(atRandom(percent, seed), false)).seconds;
    }
    assert.ok(adaptive < fixed, `${percent}%: ${adaptive} against ${fixed}`);
  }
});

Deno.test("a limit behind refusals at random is still found", async () => {
  const [random, limit] = [atRandom(5, 1), bucket(5, 5)];
  assert.ok((await simulate((now) => random() ?? limit(now))).refusedShare < 0.25);
});
