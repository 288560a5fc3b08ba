import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compilePolicy, exampleChange } from "../../policy/mod.ts";
import { decide, listed, NOW, only, refusal } from "./_support.ts";

const refund = (args, more = {}) => ({ tool: "refund", args, ...more });

Deno.test("ints and doubles mix, in typed fields, JSON and parameters", async () => {
  const change = { calls: [refund({ amount: 500, rate: 0.5, constructor: { n: 1 }, ["__proto__"]: 2 })] };
  for (
    const require of [
      "summary.delta >= 0 && summary.delta == 0 && 0 == summary.delta && summary.delta != 1",
      "summary.cases == 1.0 && summary.cases * 0.5 == 0.5 && 1 - summary.p_value == 0",
      "call.args.amount == 500 && call.args.amount <= 500.0 && call.args.amount in [1, 500]",
      "call.args.amount + 1 == 501 && call.args.amount / 1000 == call.args.rate && call.args.amount % 100 == 0",
      'call.args.constructor.n == 1 && call.args["__proto__"] == 2 && !has(call.args.toString)',
      "1 / params.two == 0.5 && 1.0 + params.one == 2",
      "sum(calls.map(c, c.args.amount)) == 500 && sum([]) == 0 && sum([1, 0.5]) == 1.5",
      "growth(1.0, 1.1) == 0.1 && growth(0, 0) == 0 && growth(0, 1) > 1e9 && growth(4, 3) == -0.25",
      'percent(0.3125) == "31.3%" && percent(1) == "100%" && fixed(2, 2) == "2.00"',
      'call.tool.matches("(?i)^RE\\\\pL+$") && matches(call.tool, "fund") && !call.tool.matches("^fund")',
      `!"${"a".repeat(60)}!".matches("^(a+)+$")`,
      'now - timestamp(baseline.created_at) > duration("720h")',
    ]
  ) {
    const policy = `extends: []\nparams: { one: 1, two: 2.0 }\nrules: ${
      JSON.stringify([{ id: "r", each: "calls", require }])
    }`;
    const [rule] = (await decide(policy, change)).rules;
    assert.deepEqual([rule.status, rule.error], ["passed", undefined], require);
  }
});

Deno.test("a finding with no message shows the values that made it fail", async () => {
  const change = { slices: [{ id: "locale=fr", delta: -0.25, cases: 4 }], tools: [{ name: "a" }, { name: "b" }] };
  for (
    const [require, message] of [
      ["slice.delta >= 0", "slice.delta is -0.25"],
      ["slice.cases > 0 && slice.delta >= 0", "slice.delta is -0.25"],
      [
        '(slice.cases + 1) * (2) > 10 || slice.id.startsWith("r")',
        '(slice.cases + 1) * (2) is 10, slice.id is "locale=fr"',
      ],
      ["has(slice.baseline.tokens)", "slice.baseline.tokens is absent"],
      ['tools.all(t, t.name == "a")', 't.name == "a" is false for [b]'],
      ['!tools.exists(t, t.name == "a")', 't.name == "a" is true for [a]'],
      ["false", "false is false"],
    ]
  ) assert.equal((await decide(only({ each: "slices", require }), change)).findings[0].message, message);
});

Deno.test("messages fill in values, and a broken one changes no verdict", async () => {
  const message = 'a ${project} ${"}"} ${{"k": 1.0 / 3.0}} $${x} ${summary.baseline.cost_usd}';
  const { verdict, findings } = await decide(only({ level: "warn", require: false, message }));
  assert.deepEqual([verdict, findings[0].message], ["pass", "a test } {k: 0.3333} ${x} (unknown)"]);
});

Deno.test("no argument value reaches a public message or an error", async () => {
  const change = { calls: [refund({ card: "SECRET", n: 4242, list: ["SECRET"] })] };
  const variables = {
    cards: "calls.map(c, string(c.args.card))",
    all: "calls",
    loose: "dyn(calls)",
    again: "variables.cards",
  };
  const leaks = [
    "call.args.card",
    "call.args",
    'call["ar" + "gs"].card',
    "string(dyn(call).args.n)",
    "variables.again.join()",
    'variables["cards"].join()',
    "dyn(variables).cards.join()",
    "variables.all.map(c, string(c.args.card)).join()",
    "variables.loose.map(c, string(c.args.card)).join()",
    "cel.bind(a, call.args, string(a.card))",
  ];
  for (const leak of leaks) {
    for (const rule of [{ require: false, message: `\${call.tool}: \${${leak}}` }, { require: `dyn(${leak}) == 0` }]) {
      const [finding] = (await decide(only({ each: "calls", ...rule }, { variables }), change)).findings;
      assert.match(finding.message, /SECRET|4242/, leak);
      assert.match(finding.public_message, /^(refund:|dyn.* is) \(hidden\)$/, leak);
    }
  }
  const whole = await decide(only({ each: "calls", require: false, message: "${call} ${calls}" }), change);
  assert.equal(whole.findings[0].message, "case/refund [case/refund]");
  assert.equal(whole.findings[0].public_message, undefined);
  for (const require of ["bool(call.args.card)", '{"a": true}[call.args.card]', '"".matches(call.args.card + "(")']) {
    const { rules, doubts } = await decide(only({ each: "calls", require }), change);
    assert.equal(rules[0].status, "error");
    assert.doesNotMatch(JSON.stringify([rules, doubts]), /SECRET/);
  }
});

Deno.test("a rule in error names the absent field and its guard", async () => {
  const policy = only({ require: "variables.cost < 1" }, { variables: { cost: "summary.candidate.cost_usd" } });
  const { verdict, rules: [{ status, error }] } = await decide(policy);
  assert.deepEqual([verdict, status, error.message], ["inconclusive", "error", "summary.candidate.cost_usd is absent"]);
  assert.match(error.help, /has\(summary\.candidate\.cost_usd\)/);
  assert.equal((await decide(only({ level: "warn", require: "summary.candidate.cost_usd < 1" }))).verdict, "pass");
});

Deno.test("a rule that selects nothing is skipped", async () => {
  for (const rule of [{ each: "calls" }, { each: "cases", when: false }, { when: false }]) {
    assert.equal((await decide(only({ ...rule, require: false }))).rules[0].status, "skipped");
  }
});

Deno.test("a blocking rule in error never yields pass", async () => {
  const amount = fc.constantFrom(1, 900, "text", undefined, null, [1]);
  await fc.assert(
    fc.asyncProperty(
      fc.array(amount, { maxLength: 5 }),
      fc.constantFrom("when", "require"),
      fc.nat(6),
      fc.boolean(),
      async (amounts, key, allow, isWaived) => {
        const rule = key === "when"
          ? { when: "call.args.amount > 500", require: false }
          : { require: "call.args.amount <= 500" };
        const exceptions = isWaived ? [{ rule: "r", reason: "known" }] : [];
        const calls = amounts.map((amount) => refund(amount === undefined ? {} : { amount }));
        const { verdict } = await decide(only({ each: "calls", allow, ...rule }, { exceptions }), { calls });
        const blocks = !isWaived && amounts.filter((it) => it === 900).length > allow;
        const errs = amounts.some((it) => typeof it !== "number");
        assert.equal(verdict, blocks ? "block" : errs ? "inconclusive" : "pass");
      },
    ),
    { seed: 1, numRuns: 200 },
  );
  const untyped = await decide(only({ each: "calls", require: "call.args.ok" }), { calls: [refund({ ok: "yes" })] });
  assert.equal(untyped.verdict, "inconclusive");
});

Deno.test("whatever the rules say, some changes get no answer", async () => {
  const policy = only({ require: true });
  for (
    const [change, doubt] of [
      [{ candidate: { finished: false } }, /candidate run is unfinished/],
      [{ baseline: { finished: false } }, /baseline run is unfinished/],
      [{ cases: [{}, { id: "b", status: "errored" }] }, /1 sample ended in an error/],
      [{ cases: [] }, /share no graded case/],
    ]
  ) {
    const { verdict, doubts } = await decide(policy, change);
    assert.equal(verdict, "inconclusive");
    assert.match(doubts.join(), doubt);
  }
  const errored = { cases: [{}, { id: "b", status: "errored" }] };
  assert.equal((await decide(policy, errored, { params: { max_errors: 1 } })).verdict, "pass");
});

Deno.test("exceptions match subjects, stay visible, and end with their UTC day", async () => {
  const change = { cases: ["a.1", "ab1", "30"].map((id) => ({ id, status: "regressed" })) };
  const exceptions = [
    { rule: "no-regressions", subject: "a.*", reason: "old", expires: "2020-01-01" },
    { rule: "no-regressions", subject: "a*1", reason: "known", expires: "2027-03-01" },
    { rule: "no-regressions", subject: 30, reason: "known" },
    { rule: "no-regressions", subject: "3", reason: "stale" },
    { rule: "no-regressions", subject: "30*0", reason: "overlap" },
  ];
  const at = (time) => decide({ exceptions }, change, { now: new Date(time) });
  const idle = ({ idle_exceptions }) => idle_exceptions.map(({ reason, status }) => `${reason} ${status}`);
  const last = await at("2027-03-01T23:59:59Z");
  assert.deepEqual([last.verdict, last.rules[0].status, last.findings.length], ["pass", "waived", 3]);
  assert.deepEqual(idle(last), ["old expired", "stale unused", "overlap unused"]);
  const after = await at("2027-03-02T00:00:00Z");
  assert.deepEqual(after.findings.map((it) => [it.waived, it.exception.expired]), [[false, true], [false, true], [
    true,
    false,
  ]]);
  assert.equal(after.verdict, "block");
});

Deno.test("allow counts unwaived findings, and those that it tolerates only warn", async () => {
  const change = { cases: ["a", "b"].map((id) => ({ id, status: "regressed" })) };
  const within = await decide({ params: { max_regressions: 2 } }, change);
  assert.deepEqual([within.verdict, ...listed(within)], ["pass", "warn no-regressions a", "warn no-regressions b"]);
  assert.equal((await decide({ params: { max_regressions: 1 } }, change)).verdict, "block");
  const exceptions = [{ rule: "no-regressions", subject: "a", reason: "known" }];
  assert.equal((await decide({ params: { max_regressions: 1 }, exceptions }, change)).verdict, "pass");
});

Deno.test("extends applies each file once, from the folder of the file that names it", async () => {
  const files = {
    "team/a.yaml": "extends: [../base.yaml]\nrules: [{ id: r, level: block }]",
    "team/b.yaml": "extends: [../base.yaml]\nparams: { limit: 0 }",
    "base.yaml": "params: { limit: 5 }\nrules:\n  - { id: r, level: warn, require: summary.cases <= params.limit }",
  };
  const policy = await compilePolicy("extends: [team/a.yaml, team/b.yaml]", { read: (file) => files[file] });
  assert.deepEqual(policy.rules.at(-1).origins, [{ file: "base.yaml", line: 3 }, { file: "team/a.yaml", line: 2 }]);
  assert.deepEqual(listed(policy.judge(exampleChange(), NOW)), ["block r all"]);
  const [cycle] = await refusal("extends: [a.yaml]", { read: () => "extends: [policy.yaml]" });
  assert.match(cycle.message, /policy.yaml -> a.yaml -> policy.yaml/);
});

Deno.test("a parameter given as text takes the type of its default", async () => {
  const text = "params: { n: 1, x: 1.0, s: a, on: false, names: [a] }";
  const params = { n: "2", x: "0.5", s: "007", on: "true", names: "b, c" };
  const set = (await compilePolicy(text, { params })).params;
  assert.deepEqual([set.n, set.x, set.s, set.on, set.names], [2, 0.5, "007", true, ["b", "c"]]);
  assert.match((await refusal(text, { params: { n: "0.5" } }))[0].message, /whole number/);
  assert.match((await refusal(text, { params: { alhpa: "1" } }))[0].help, /"alpha"/);
  assert.match((await refusal(only({ require: true }), { params: { max_regressions: 1 } }))[0].help, /builtin:default/);
});

Deno.test("a compiled policy keeps nothing from one change to the next", async () => {
  const policy = await compilePolicy(
    JSON.stringify(only({ require: "variables.n == 0" }, { variables: { n: "size(calls)" } })),
  );
  const verdicts = [[], [{}], []].map((calls) => policy.judge(exampleChange({ calls }), NOW).verdict);
  assert.deepEqual(verdicts, ["pass", "block", "pass"]);
});

Deno.test("a policy that would take too long or too much memory is refused", async () => {
  const range = JSON.stringify(Array.from({ length: 500 }, (_, i) => i));
  const doubled = (name, first, next) =>
    Object.fromEntries(Array.from({ length: 50 }, (_, i) => [name + i, i ? next(`variables.${name}${i - 1}`) : first]));
  const pair = (it) => `dyn([${it}, ${it}])`;
  for (
    const policy of [
      only({ require: `${range}.all(a, ${range}.all(b, ${range}.all(c, c >= 0))) || true` }),
      only({ require: "size(variables.v49) > 0" }, { variables: doubled("v", "[1]", (it) => `${it} + ${it}`) }),
      only({ require: 'variables.v49 != ""' }, { variables: doubled("v", '"a"', (it) => `${it} + ${it}`) }),
      only({ require: "variables.a49 == variables.b49" }, {
        variables: { ...doubled("a", "1", pair), ...doubled("b", "1", pair) },
      }),
    ]
  ) await assert.rejects(decide(policy), /rule "r": the policy takes too many steps/);
});
