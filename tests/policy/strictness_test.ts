import assert from "node:assert/strict";
import { mismatches } from "../../policy/test_file.ts";
import { decide, listed, only } from "./_support.ts";

Deno.test("an exception waives only the rule that it names", async () => {
  const rules = ["a", "b"].map((id) => ({ id, require: false }));
  for (const subject of [undefined, "all"]) {
    const { findings } = await decide({ extends: [], rules, exceptions: [{ rule: "a", subject, reason: "known" }] });
    assert.deepEqual(findings.map(({ waived }) => waived), [true, false]);
  }
});

Deno.test("a wildcard waives only subjects that start, go on and end as it does", async () => {
  for (
    const [subject, waived, kept] of [
      ["fr-*", "fr-refund", "not-fr-refund"],
      ["*-old", "refund-old", "refund-old-new"],
      ["a*b*c*", "abc", "acb"],
    ]
  ) {
    const exceptions = [{ rule: "r", subject, reason: "known" }];
    const change = { cases: [{ id: waived }, { id: kept }] };
    const { findings } = await decide(only({ each: "cases", require: false }, { exceptions }), change);
    assert.deepEqual(findings.map(({ waived }) => waived), [true, false], subject);
  }
});

Deno.test("a rule's own condition replaces the one that it inherits", async () => {
  const policy = { rules: [{ id: "no-regressions", require: 'case.status == "passing"' }] };
  assert.deepEqual(listed(await decide(policy, { cases: [{ status: "failing" }] })), ["block no-regressions case"]);
});

Deno.test("growth just over a limit, or up from below zero, is over it", async () => {
  for (const ends of ["1000, 1201", "-10, 10"]) {
    assert.equal((await decide(only({ require: `growth(${ends}) <= 0.2` }))).verdict, "block", ends);
  }
});

Deno.test("removing a case that passed only at times drops a check", async () => {
  const change = { cases: [{ status: "removed", baseline: { passed: 1, total: 5 } }] };
  assert.deepEqual(listed(await decide({}, change)), ["block no-dropped-checks case"]);
});

Deno.test("the statistical pack blocks a regression that names no evidence", async () => {
  const change = { cases: [{ status: "regressed", evidence: null }] };
  assert.deepEqual(listed(await decide({ extends: "builtin:statistical" }, change)), ["block no-regressions case"]);
});

Deno.test("the tool-drift pack blocks when the baseline has no trace to compare with", async () => {
  const change = { cases: [{ baseline: { traced: false } }] };
  assert.deepEqual(listed(await decide({ extends: "builtin:tool-drift" }, change)), ["block no-lost-traces case"]);
});

Deno.test("a policy test fails on a finding with another subject or message", async () => {
  const decision = await decide(only({ require: false, message: "too dear" }));
  const problems = (finding) => mismatches({ findings: [{ rule: "r", ...finding }] }, decision).length;
  assert.deepEqual([{ subject: "all", message: "dear" }, { subject: "a" }, { message: "slow" }].map(problems), [
    0,
    2,
    2,
  ]);
});
