import assert from "node:assert/strict";
import { compilePolicy } from "../../policy/mod.ts";
import { decide, only, refusal } from "./_support.ts";

Deno.test("a common slip is a load error that says what to write", async () => {
  for (
    const [fields, message, help] of [
      [{ require: "slice.delta >= -5" }, /slice.delta is always from -1 to 1, and never -5$/, /-0.05 for -5%/],
      [{ require: "90 <= slice.candidate.pass_rate" }, /from 0 to 1, and never 90$/, /0.9 for 90%/],
      [{ require: "summary.p_adjusted > 5.0" }, /never 5$/, /0.05 for 5%/],
      [{ require: "slices.all(s, s.p_value >= -0.1)" }, /never -0.1$/, /fraction/],
      [{ require: "cases.all(c, c.candidate.pass_rate == 100)" }, /never 100$/, /1 for 100%/],
      [{ when: 'slice.id == "fr"' }, /slice.id is never "fr"$/, /KEY=VALUE.*slice.value/],
      [{ when: 'slice.id in ["locale=en", "fr"]' }, /never "fr"$/, /KEY=VALUE/],
      [{ require: "true and false" }, /unexpected "and"$/, /&&/],
      [{ require: 'slice.key not in ["a"]' }, /unexpected "not"$/, /!\(x in list\)/],
      [{ require: 'cases.all(c, c.status != "failed")' }, /never "failed"$/, /"failing"/],
      [{ require: ["true", "false"] }, /one CEL expression, not a list$/, /&&/],
      [{ message: "${slice.key}: {{ slice.id }} dropped" }, /\{\{ slice.id \}\} is not how/, /^write \$\{slice.id\}$/],
      [{ message: "by {slice.delta}" }, /\{slice.delta\} is not how/, /^write \$\{slice.delta\}$/],
    ]
  ) {
    const problems = await refusal(only({ each: "slices", require: true, ...fields }));
    assert.equal(problems.length, 1);
    assert.match(problems[0].message, message);
    assert.match(problems[0].help, help);
  }
});

Deno.test("what only resembles a slip is valid", async () => {
  for (
    const require of [
      "group.delta >= -1 && group.candidate.pass_rate <= 1.0 && group.p_value >= 0",
      "group.delta * 100 >= -5",
      'group.id in ["all", "locale=fr"] && cases.all(c, c.id != "fr")',
      "calls.all(c, c.args.delta < 5 && c.args.id != 'fr')",
    ]
  ) {
    const message = "$${group.id} and {{user.name}} stay";
    assert.equal((await decide(only({ each: "groups", require, message }))).verdict, "pass");
  }
});

Deno.test("letter case, and a date that starts with its year, are read as meant", async () => {
  for (const expires of ["2027-3-5", "2027/03/05", "2027-03-05T00:00:00Z", "20270305"]) {
    const { rules, exceptions } = await compilePolicy(`extends: []
rules: [{ id: r, level: Warn, each: Cases, require: true }]
exceptions: [{ rule: r, reason: why, expires: ${expires} }]`);
    assert.deepEqual([rules[0].level, rules[0].each, exceptions[0].expires], ["warn", "cases", "2027-03-05"]);
  }
  await refusal({ exceptions: [{ rule: "no-regressions", reason: "why", expires: "03/05/2027" }] });
});

Deno.test("an absent cost says how to record one", async () => {
  const { rules: [{ error }] } = await decide(only({ require: "summary.candidate.cost_usd < 1" }));
  assert.match(error.help, /^give the provider a "price".*"inputCost"/);
});
