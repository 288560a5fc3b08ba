import assert from "node:assert/strict";
import { renderAnnotations } from "../../report/github.ts";
import { renderJunit, renderMarkdown, renderSarif } from "../../report/mod.ts";
import { renderTerminal } from "../../report/terminal.ts";
import { casesOf, MARKUP, reviewOf, tool } from "./support.ts";

const FAILING = { fails: "rude" };
const sarifRun = (review) => JSON.parse(renderSarif(review)).runs[0];
const junitTotals = (review) => renderJunit(review).match(/failures="(\d+)" errors="(\d+)"/).slice(1).map(Number);

Deno.test("JUnit, SARIF and annotations are red exactly when the verdict is not pass", async () => {
  const exceptions = [{ rule: "no-regressions", subject: "*", reason: "Agreed" }];
  const cost = (level) => ({ rules: [{ id: "cheap", level, require: "summary.candidate.cost_usd < 1.0" }] });
  for (
    const [verdict, before, after, policy] of [
      ["pass", { a: {}, b: FAILING }, { a: {}, b: FAILING }],
      ["pass", { a: {} }, { a: FAILING }, { exceptions }],
      ["pass", { a: {} }, { a: FAILING }, { params: { max_regressions: 1 } }],
      ["pass", { a: {} }, { a: {} }, cost("warn")],
      ["block", { a: {} }, { a: FAILING }],
      ["block", { a: {}, b: {} }, { a: {} }],
      ["inconclusive", { a: {}, b: {} }, { a: {}, b: { error: "timed out" } }],
      ["inconclusive", { a: {} }, { a: {} }, cost("block")],
      ["inconclusive", { a: FAILING }, { b: {} }],
    ]
  ) {
    const review = await reviewOf(before, after, { policy });
    assert.equal(review.decision.verdict, verdict);
    const [failures, errors] = junitTotals(review);
    assert.deepEqual([failures > 0, errors > 0], [verdict === "block", verdict === "inconclusive"]);
    assert.equal(sarifRun(review).results.some(({ level }) => level === "error"), verdict !== "pass");
    assert.equal(/^::error /m.test(renderAnnotations(review)), verdict !== "pass");
    assert.match(renderMarkdown(review).split("\n")[0], new RegExp(verdict, "i"));
  }
});

Deno.test("SARIF points at the rule's line, or at the suite for a built-in rule, and leaves out what is waived", async () => {
  const policy = {
    rules: [{ id: "never", require: "summary.cases == 0" }],
    exceptions: [{ rule: "no-regressions", subject: "b", reason: "Agreed" }],
  };
  const review = await reviewOf({ a: {}, b: {} }, { a: FAILING, b: FAILING }, { policy });
  const { results, tool: { driver } } = sarifRun(review);
  const places = results.map(({ ruleId, level, locations: [{ physicalLocation: { artifactLocation, region } }] }) =>
    `${level} ${ruleId} ${artifactLocation.uri}:${region.startLine}`
  );
  const { line } = review.decision.rules.find(({ id }) => id === "never").source;
  assert.ok(line > 1);
  assert.deepEqual(places, [
    "error no-regressions driftgate.yaml:1",
    `error never release.yaml:${line}`,
  ]);
  assert.equal(new Set(results.map((result) => result.partialFingerprints.primaryLocationLineHash)).size, 2);
  assert.ok(driver.rules.every((rule) => rule.shortDescription.text && rule.fullDescription.text && rule.help.text));
});

Deno.test("what goes to a pull request names arguments by path, without their values", async () => {
  const rules = [{
    id: "cards",
    each: "calls",
    require: "call.tool != 'pay'",
    message: "paid ${call.args.card.number}",
  }];
  const review = await reviewOf(
    { a: { trace: [tool("pay", { card: { number: "4111-old" } })] } },
    { a: { trace: [tool("pay", { card: { number: "4111-new" } })], fails: "got 4111-new" } },
    { policy: { rules } },
  );
  assert.match(renderTerminal(review), /paid 4111-new/);
  const inCiLog = (review) => renderTerminal(review, { shared: true });
  for (const render of [renderMarkdown, renderJunit, renderSarif, renderAnnotations, inCiLog]) {
    assert.doesNotMatch(render(review), /4111/, render.name);
    assert.match(render(review), /card\.number/, render.name);
  }
});

Deno.test("a comment that would be too long keeps the worst and counts the rest", async () => {
  const rules = Array.from({ length: 40 }, (_, i) => ({
    id: `rule-${i}`,
    level: i < 39 ? "warn" : "block",
    each: "cases",
    require: "case.id == ''",
    message: `\${case.id} ${"<".repeat(400)}`,
  }));
  const cases = casesOf(100, () => ({}));
  const review = await reviewOf(cases, cases, { policy: { rules }, full_report: "review.html" });
  const text = renderMarkdown(review);
  assert.ok(text.length <= 60_000, `${text.length} characters`);
  assert.match(text, /BLOCK[^]*Blocks: `rule-39`[^]*…and 80 more[^]*Left out for length: [\d,]+ more[^]*`review.html`/);
  const annotations = renderAnnotations(review).trimEnd().split("\n");
  assert.equal(annotations.length, 20);
  assert.equal(annotations[9], "::error title=driftgate::91 more errors in the full report");
});

Deno.test("users' text stays text in Markdown and annotations", async () => {
  const review = await reviewOf({ [MARKUP]: { trace: [] } }, { [MARKUP]: { ...FAILING, trace: [tool(MARKUP)] } }, {
    suite_file: "a,b:c%.yaml",
  });
  const prose = renderMarkdown(review).replace(/\\./g, "").replace(/(`+).*?[^`]\1(?!`)/g, "");
  assert.match(prose, /octocat/);
  for (const live of ["<img", "</script", "@octocat", "[x]", "http://", "**b**", "#12", "\x1b", "\r"]) {
    assert.ok(!prose.includes(live), live);
  }
  for (const line of renderAnnotations(review).trimEnd().split("\n")) {
    assert.match(line, /^::(error|warning) file=a%2Cb%3Ac%25\.yaml,line=1,title=driftgate%3A [\w-]+::.*100%25/);
    assert.ok(!line.includes("##[") && !line.includes("\r"));
  }
});

Deno.test("a call that each repeat makes has one annotation", async () => {
  const side = { a: { samples: Array(3).fill({ trace: [tool("pay")] }) } };
  const review = await reviewOf(side, side, { policy: { rules: [{ id: "never", each: "calls", require: "false" }] } });
  assert.deepEqual([review.decision.findings.length, renderAnnotations(review).match(/^::error/gm).length], [3, 1]);
});
