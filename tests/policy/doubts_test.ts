import assert from "node:assert/strict";
import { decide, only } from "./_support.ts";

const EACH = { each: "cases", require: "case.metadata.ok" };
/** One case fails the rule, and on the other it cannot be evaluated. */
const MIXED = { cases: [{ id: "fails", metadata: { ok: false } }, { id: "unknown" }] };

Deno.test("an allowance that cannot be evaluated tolerates nothing", async () => {
  assert.equal((await decide(only({ require: false, allow: "1 / 0" }))).verdict, "block");
});

Deno.test("a rule's error is a doubt, whatever becomes of its findings", async () => {
  const exceptions = [{ rule: "r", subject: "fails", reason: "known" }];
  for (
    const [policy, ...expected] of [
      [only(EACH), "block", "failed", 1],
      [only({ ...EACH, allow: 1 }), "inconclusive", "error", 1],
      [only(EACH, { exceptions }), "inconclusive", "error", 1],
    ]
  ) {
    const { verdict, rules, doubts } = await decide(policy, MIXED);
    assert.deepEqual([verdict, rules[0].status, doubts.length], expected);
  }
});

Deno.test("nothing is compared when one side has no graded sample, even where errors are tolerated", async () => {
  for (const side of ["baseline", "candidate"]) {
    const change = { cases: [{ [side]: { total: 0, errors: 1 } }] };
    const { verdict, doubts } = await decide(only({ require: true }, { params: { max_errors: 9 } }), change);
    assert.deepEqual([verdict, doubts], ["inconclusive", ["The runs share no graded case, so nothing was compared."]]);
  }
});

Deno.test("a sum over something that is no number is an error, and not a smaller sum", async () => {
  const change = { calls: [{ args: { amount: 1 } }, { args: { amount: "500" } }] };
  const policy = only({ require: "sum(calls.map(c, c.args.amount)) < 100" });
  assert.equal((await decide(policy, change)).verdict, "inconclusive");
});
