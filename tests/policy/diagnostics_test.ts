import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../../base/model/errors.ts";
import { formatDiagnostic } from "../../base/model/format_diagnostic.ts";
import { compilePolicy, exampleChange } from "../../policy/mod.ts";
import { NOW, only, refusal } from "./_support.ts";

const underlined = ({ excerpt, column, length }) => excerpt.slice(column - 1, column - 1 + length);

Deno.test("a misspelt field gets its place, a caret and the nearest name", async () => {
  const [problem] = await refusal("rules:\n  - id: hold\n    each: slices\n    require: slice.detla >= 0.0\n");
  assert.equal(
    formatDiagnostic(problem),
    `policy.yaml:4:20: Cannot check rule "hold": a slice has no field "detla"
4 |     require: slice.detla >= 0.0
  |                    ^^^^^
help: did you mean "delta"?`,
  );
});

Deno.test("the caret is right in every style of scalar, with either line end", async () => {
  const styles = [
    `'project != ''a'' && summary.detla > 0'`,
    `"project != \\"a\\" && summary.detla > 0"`,
    `>-\n      project != "a" &&\n        summary.detla > 0`,
    `|\n      project != "a" &&\n\n      summary.detla > 0`,
    `project != "a" &&\n      summary.detla > 0`,
  ];
  for (const style of styles) {
    for (const end of ["\n", "\r\n"]) {
      const problems = await refusal(`rules:\n  - id: r\n    require: ${style}\n`.replaceAll("\n", end));
      assert.deepEqual(problems.map(underlined), ["detla"], style);
    }
  }
});

Deno.test("all errors come at once, from every part of the policy", async () => {
  const problems = await refusal(`
variables: { a: summary.fixd }
rules:
  - id: r
    level: "off"
    each: cases
    when: case.idd == "" || case.redefine
    require: variables.a && params.alpah > 0
    allow: size(case.dropped)
    message: a \${case.statu}
exceptions: [{ rule: no-regresions, reason: x }]`);
  const expected = ["no-regresions", "fixd", "idd", "redefine", "alpah", "case", "statu"];
  assert.deepEqual(problems.map(underlined), expected);
});

Deno.test("each mistake in an expression says what to type", async () => {
  for (
    const [require, marked, help] of [
      ['case.status == "regresed"', '"regresed"', /"regressed"/],
      ['"Flip" != case.evidence', '"Flip"', /"flip"/],
      ['case.status in ["added", "remove"]', '"remove"', /"removed"/],
      ['"modle" in changed', '"modle"', /"model"/],
      ['changed.all(x, x != "promt")', '"promt"', /"prompt"/],
      ['tools.all(t, t.effect != "writes")', '"writes"', /"write"/],
      ["has(case.baselin)", "baselin", /"baseline"/],
      ["has(case.baseline.cost_us)", "cost_us", /"cost_usd"/],
      ["case.status == regressed", "regressed", /in quotes/],
      ['tool.name == ""', "tool", /each: tools/],
      ["alpha > 0", "alpha", /params\.alpha/],
      ["summary.pass_rate > 0", "pass_rate", /summary\.candidate\.pass_rate/],
      ["cases.length > 0", "length", /size\(cases\)/],
      ["cases.any(c, true)", "any", /"exists"/],
      ['case.id.startswith("a")', "startswith", /startsWith/],
      ['case.dropped.contains("a")', "contains", /in list/],
      ["summary.delta != null", "summary.delta != null", /has\(summary\.delta\)/],
      ["summary.fixed / summary.cases < 0.1", "summary.fixed / summary.cases", /double\(summary\.fixed\)/],
      ['case.id.matches("a(?=b)")', '"a(?=b)"', /RE2/],
      ['has(case.metadata["a"])', 'case.metadata["a"]', /"key" in map/],
      ["true and false", "and", /&&/],
    ]
  ) {
    const policy = `rules:\n  - id: r\n    each: cases\n    require: >-\n      ${require}\n`;
    const [problem] = await refusal(policy);
    assert.equal(underlined(problem), marked, require);
    assert.match(problem.help, help, require);
  }
});

Deno.test("mistakes in the file are refused by name", async () => {
  for (
    const [policy, expected] of [
      ["", /empty/],
      ["version: 2", /version 2 is newer/],
      ["rule: []", /unknown key "rule"[^]*"rules"/],
      ["extends: []", /no active rule/],
      [only({ require: true, level: "off" }), /no active rule/],
      [only({ require: true, each: "case" }), /"cases"/],
      [only({ require: "summary.cases" }), /true or false/],
      ["extends: [builtin:defualt]", /no pack[^]*"builtin:default"/],
      ["extends: [statistical]", /"builtin:statistical"/],
      ["extends: [./policy.yaml]", /extends itself/],
      ["rules: [{ id: no-regresions, level: warn }]", /"no-regressions"/],
      ["rules: [{ id: a, require: true }, { id: a, require: false }]", /twice/],
      ["rules:\n  - id: a\n    require: ! has(summary.delta)", /in quotes/],
      ["params: { max_regresions: 3 }", /"max_regressions"/],
      ["params: { max_regressions: many }", /whole number/],
      ["params: { max_errors: -1 }", /negative/],
      ["variables: { a: variables.b, b: 1 }", /defined before/],
      ["exceptions: [{ rule: no-regressions }]", /"reason" is missing/],
      ['exceptions: [{ rule: no-regressions, reason: " " }]', /must not be empty/],
      ["exceptions: [{ rule: no-regressions, reason: x, expires: 2027-02-30 }]", /YYYY-MM-DD/],
      ["exceptions: [{ rule: no-regressions, reason: x, expires: 03/01/2027 }]", /YYYY-MM-DD/],
      [`description: ${"x".repeat(2 ** 20)}`, /over the limit/],
      [only({ require: `${"(".repeat(300)}true${")".repeat(300)}` }), /too large or nested too deep/],
      [only({ require: `${"!".repeat(100_000)}true` }), /too large or nested too deep/],
      [only({ require: Array(5000).fill("true").join("&&") }), /too large or nested too deep/],
      [{ rules: Array.from({ length: 1001 }, (_, i) => ({ id: `r${i}`, require: true })) }, /over 1000 rules/],
    ]
  ) assert.match((await refusal(policy)).map(formatDiagnostic).join("\n"), expected);
});

Deno.test("any text in an expression or message is refused with a place, or else judges without throwing", async () => {
  const words =
    `case . id status metadata cases size has all map c , ( ) [ ] { } "a" ' 1 0.5 == in + / ! && ? : \${ $ matches`;
  const text = fc.array(fc.constantFrom(...words.split(" "), " ", "case.id", "cases.all(c,"), { maxLength: 7 })
    .map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(text, fc.boolean(), async (written, isMessage) => {
      const rule = isMessage ? { require: false, message: `\${${written}}` } : { require: written };
      const policy = await compilePolicy(JSON.stringify(only({ each: "cases", ...rule }))).catch((error) => error);
      if (policy instanceof InputError) assert.ok(policy.diagnostics.every(({ line, column }) => line && column));
      else {assert.match(
          policy.judge(exampleChange(), NOW).verdict,
          isMessage ? /^block$/ : /^(pass|block|inconclusive)$/,
        );}
    }),
    { seed: 3, numRuns: 1500 },
  );
});
