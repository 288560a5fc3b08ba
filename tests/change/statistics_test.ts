import assert from "node:assert/strict";
import * as fc from "fast-check";
import { exactTest, holm, wilson } from "../../change/statistics.ts";

const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);
const stratum = (a, b, c, d) => ({ baseline: { passed: a, total: b }, candidate: { passed: c, total: d } });
const strata = (text) => text.split(", ").map((one) => stratum(...one.match(/\d+/g).map(Number)));
const flips = (down, up) => [...Array(down).fill(stratum(1, 1, 0, 1)), ...Array(up).fill(stratum(0, 1, 1, 1))];

Deno.test("Wilson intervals match SciPy", () => {
  const vectors = [[0, 10, 0, 0.277533], [8, 10, 0.490162, 0.943318], [5, 5, 0.565518, 1], [
    45,
    50,
    0.786398,
    0.956524,
  ]];
  for (const [k, n, low, high] of vectors) {
    near(wilson(k, n)[0], low);
    near(wilson(k, n)[1], high);
  }
  assert.deepEqual(wilson(0, 0), [0, 1]);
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
