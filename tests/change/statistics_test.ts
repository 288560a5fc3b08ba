import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DEFAULT_CONFIRM, fisher, REPEATED_TEST_PRICE } from "../../change/evidence.ts";
import { pairedInterval } from "../../change/intervals.ts";
import { normalBelow, scoreShift } from "../../change/score_shift.ts";
import { exactTest, holm } from "../../change/statistics.ts";

const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);
const stratum = (a, b, c, d) => ({ baseline: { passed: a, total: b }, candidate: { passed: c, total: d } });
const strata = (text) => text.split(", ").map((one) => stratum(...one.match(/\d+/g).map(Number)));
const flips = (down, up) => [...Array(down).fill(stratum(1, 1, 0, 1)), ...Array(up).fill(stratum(0, 1, 1, 1))];

Deno.test("the paired interval matches rma.mh of R's metafor 4.8, given the same two made-up cases", () => {
  const steady = (amount, passed) => Array(amount).fill(stratum(passed, 1, passed, 1));
  const vectors = [
    [[...flips(17, 9), ...steady(70, 1), ...steady(18, 0)], -0.157486787, 0.019555753],
    [steady(20, 1), -0.125991257, 0.125991257],
    [strata("4/4→2/4, 3/4→3/4, 1/4→0/4, 2/4→3/4, 4/4→4/4"), -0.347853762, 0.16603558],
    [strata("5/5→1/2, 3/5→2/2, 0/5→0/1, 4/5→0/2"), -0.612573068, 0.192339605],
    [strata("412/500→290/400"), -0.153697665, -0.043415327],
  ];
  for (const [cases, low, high] of vectors) {
    near(pairedInterval(cases)[0], low);
    near(pairedInterval(cases)[1], high);
  }
});

Deno.test("the test of a score matches the moments of SciPy's permutation distribution, and its interval their roots", () => {
  const single = [[.9, .7], [.8, .85], [1, .6], [.7, .5], [.95, .9], [.6, .3], [.85, .8], [.9, .75]];
  const vectors = [
    [single.map(([before, after]) => [[before], [after]]), 0.01513014, -0.293557259, -0.031442741],
    [
      [[[.9, .8, 1], [.6, .7]], [[.5, .4], [.5, .2, .3]], [[.7, .7, .9], [.8, .6, .4]]],
      0.012550825,
      -0.321463831,
      -0.032382323,
    ],
    [[[[.9, .8, .85, .95, .7, .9], [.6, .75, .7, .8, .5]]], 0.014722007, -0.329712451, -0.030287549],
  ];
  for (const [cases, ...expected] of vectors) {
    const { p_value, delta_low, delta_high } = scoreShift(
      cases.map(([baseline, candidate]) => ({ baseline, candidate })),
    );
    [p_value, delta_low, delta_high].forEach((value, i) => near(value, expected[i]));
  }
  const tails = [[-8, 6.22096057e-16], [-3.5, 2.32629079e-4], [-3, 1.34989803e-3], [-1.2, 0.11506967], [
    2,
    0.977249868,
  ]];
  for (const [z, chance] of tails) near(normalBelow(z) / chance, 1);
});

Deno.test("a score that did not move has p = 1, and one pair of samples rules nothing out", () => {
  assert.equal(scoreShift(Array(9).fill({ baseline: [0.1, 0.1, 0.1], candidate: [0.1] })).p_value, 1);
  const { delta_low, delta_high } = scoreShift([{ baseline: [0.9], candidate: [0.2] }]);
  assert.deepEqual([delta_low, delta_high], [-1, 1]);
  assert.equal(scoreShift([{ baseline: [], candidate: [1] }]), undefined);
});

Deno.test("testing a case after every pair of samples raises no more false alarms than the price pays for", () => {
  // The exact chance that two like sides ever reach the level, within 31 samples each.
  function everReached(rate, level) {
    let open = new Map([[0, 1]]);
    let reached = 0;
    for (let samples = 1; samples <= 1 + DEFAULT_CONFIRM; samples++) {
      const next = new Map();
      for (const [passes, chance] of open) {
        for (const [before, after] of [[0, 0], [0, 1], [1, 0], [1, 1]]) {
          const key = passes + 100 * before + after;
          const step = (before ? rate : 1 - rate) * (after ? rate : 1 - rate);
          next.set(key, (next.get(key) ?? 0) + chance * step);
        }
      }
      for (const [passes, chance] of next) {
        if (fisher(stratum(Math.floor(passes / 100), samples, passes % 100, samples)) >= level) continue;
        reached += chance;
        next.delete(passes);
      }
      open = next;
    }
    return reached;
  }
  for (const cases of [1, 10, 114, 1000]) {
    for (const rate of [0.1, 0.3, 0.5]) {
      const allowed = 0.05 / cases;
      assert.ok(everReached(rate, allowed / REPEATED_TEST_PRICE) < allowed, `${cases} cases at ${rate}`);
    }
  }
});

Deno.test("the exact test matches SciPy on one case, on single samples and on strata", () => {
  const vectors = {
    "3/3→0/3": 0.05,
    "5/5→2/5": 0.0833333,
    "9/10→4/10": 0.0286378,
    "18/20→3/8": 0.0094659,
    "3/3→1/3, 3/3→2/3, 2/3→2/3": 0.16,
    "5/5→3/5, 4/5→2/5, 5/5→5/5, 3/5→1/5": 0.0270219,
    "4/4→1/2, 2/5→3/3, 6/6→2/4": 0.400794,
    "1/1→0/0, 0/3→0/3": 1,
  };
  for (const [text, p] of Object.entries(vectors)) near(exactTest(strata(text)), p);
  for (const [down, up, p] of [[5, 0, 0.03125], [8, 2, 0.0546875], [12, 5, 0.0717316], [3, 3, 0.65625]]) {
    near(exactTest(flips(down, up)), p);
  }
});

Deno.test("a p-value of exactly 0.05 is not under 0.05", () => {
  assert.equal(exactTest(strata("3/3→0/3")), 0.05);
  assert.equal(holm([exactTest(strata("7/7→0/3")), 1, 1, 1, 1, 1])[0], 0.05);
});

Deno.test("the exact test holds on large inputs", () => {
  // A symmetric sum of an odd number of flips is at most its lower middle value half of the time.
  near(exactTest(flips(50_001, 50_000)), 0.5);
  near(exactTest([stratum(5001, 10_000, 5000, 10_000)]), 0.5);
  assert.ok(exactTest(flips(5000, 0)) < 1e-29);
  assert.equal(exactTest(flips(0, 5000)), 1);
});

Deno.test("the exact test equals a count of all arrangements", async () => {
  const choose = (n, k) => k < 0 || k > n ? 0 : k === 0 ? 1 : choose(n - 1, k - 1) * n / k;
  const tail = ([first, ...rest], allowed) => {
    if (!first) return allowed >= 0 ? 1 : 0;
    const { baseline, candidate } = first;
    const passes = baseline.passed + candidate.passed;
    let sum = 0;
    for (let x = 0; x <= candidate.total; x++) {
      sum += choose(candidate.total, x) * choose(baseline.total, passes - x) * tail(rest, allowed - x);
    }
    return sum / choose(baseline.total + candidate.total, passes);
  };
  const score = fc.nat(5).chain((total) => fc.record({ passed: fc.nat(total), total: fc.constant(total) }));
  const property = fc.property(fc.array(fc.record({ baseline: score, candidate: score }), { maxLength: 4 }), (all) => {
    near(exactTest(all), tail(all, all.reduce((sum, { candidate }) => sum + candidate.passed, 0)));
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("Holm's adjustment matches statsmodels", () => {
  assert.deepEqual(holm([0.01, 0.04, 0.03, 0.005]), [0.03, 0.06, 0.06, 0.02]);
  assert.deepEqual(holm([0.02, 0.02, 0.5]), [0.06, 0.06, 0.5]);
  assert.deepEqual(holm([0.001, 0.6, 0.7]), [0.003, 1, 1]);
});
