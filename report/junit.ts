import { clip, count } from "../base/model/text.ts";
import type { CaseChange } from "../change/types.ts";
import { blocks } from "../policy/findings.ts";
import type { Decision, Finding, RuleResult } from "../policy/types.ts";
import { h, type Markup } from "./markup.ts";
import { publicReview } from "./public_review.ts";
import { weightOf } from "./ranking.ts";
import type { Review, Reviews } from "./types.ts";
import * as say from "./wording.ts";

const MAX_LISTED_FINDINGS = 100;

interface Test {
  name: string;
  result?: "failure" | "error" | "skipped";
  message?: string;
  details?: string[];
}

/**
 * JUnit XML with a test for the verdict, each rule and each case. It is green exactly when the verdict is `pass`.
 * ```ts
 * import assert from "node:assert/strict";
 * import { compilePolicy, exampleChange } from "@driftgate/driftgate";
 * const decision = (await compilePolicy("version: 1")).judge(exampleChange(), new Date());
 * assert.match(renderJunit({ decision, now: new Date(), notes: [] }), /failures="0"/);
 * ```
 */
export function renderJunit(judged: Review | Reviews): string {
  const suites = "targets" in judged
    ? judged.targets.flatMap((review) => suitesOf(review, `.${review.decision.change.candidate.target}`))
    : suitesOf(judged, "");
  return h`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="driftgate" ${totals(suites.flatMap(([, tests]) => tests))}>
${suites.map(([name, tests]) => suite(name, tests))}</testsuites>
`.text.toWellFormed().replace(/[\ufffe\uffff]/g, "\ufffd");
}

/** Each suite's name and tests. `infix` tells one target's from another's. */
function suitesOf(review: Review, infix: string): [string, Test[]][] {
  const { decision } = publicReview(review);
  const { change, findings, rules, verdict } = decision;
  const byRule = Map.groupBy(findings, (finding) => finding.rule);
  const byCase = Map.groupBy(findings, (finding) => finding.case_id);
  const name = change.project + infix;
  return [
    [`${name}.gate`, [verdictTest(decision)]],
    [`${name}.rules`, rules.map((rule) => ruleTest(rule, byRule.get(rule.id) ?? []))],
    [`${name}.cases`, change.cases.map((one) => caseTest(one, byCase.get(one.id) ?? [], verdict === "pass"))],
  ];
}

function verdictTest(decision: Decision): Test {
  const result = ({ pass: undefined, block: "failure", inconclusive: "error" } as const)[decision.verdict];
  const details = [...decision.doubts, say.passLine(decision.change), `Policy: ${say.describePolicy(decision)}`];
  return { name: "verdict", result, message: `${decision.verdict}: ${say.reason(decision)}`, details };
}

function ruleTest(rule: RuleResult, findings: Finding[]): Test {
  const test = { name: rule.id, details: listed(findings) };
  const blocking = findings.filter(blocks).length;
  if (blocking) return { ...test, result: "failure", message: count(blocking, "blocking finding") };
  if (findings.some((finding) => weightOf(finding) === "doubt")) {
    return { ...test, result: "error", message: "Its findings leave the verdict inconclusive" };
  }
  if (rule.status === "error") {
    return { ...test, result: rule.level !== "warn" ? "error" : "skipped", message: say.describeRuleError(rule) };
  }
  return rule.status === "skipped" ? { ...test, result: "skipped", message: "The rule selected nothing" } : test;
}

function caseTest(one: CaseChange, findings: Finding[], accepted: boolean): Test {
  const message = `${one.status}: ${say.fractions(one)}`;
  const details = [...listed(findings), ...say.failingAssertions(one).map((label) => `fails ${label}`)];
  const test = { name: one.id, message, details };
  const { candidate } = one;
  if (findings.some(blocks)) return { ...test, result: "failure" };
  if (candidate?.errors && !accepted) {
    return { ...test, result: "error", message: `${count(candidate.errors, "sample")} errored` };
  }
  // A case that does not pass, but that the policy accepts, is neither red nor green.
  return candidate?.total && candidate.passed === candidate.total ? test : { ...test, result: "skipped" };
}

function listed(findings: Finding[]): string[] {
  const lines = [...findings.filter(blocks), ...findings.filter((finding) => !blocks(finding))]
    .slice(0, MAX_LISTED_FINDINGS)
    .map((finding) => `${weightOf(finding)} ${finding.rule} [${finding.subject}]: ${finding.message}`);
  return [...lines, ...say.andMore(findings.length - lines.length)];
}

function totals(tests: Test[]): Markup {
  const amount = (result: Test["result"]) => tests.filter((test) => test.result === result).length;
  return h`tests="${tests.length}" failures="${amount("failure")}" errors="${amount("error")}" \
skipped="${amount("skipped")}"`;
}

function suite(name: string, tests: Test[]): Markup {
  const testCase = ({ result, message = "", details = [], ...test }: Test) => {
    const text = details.map((line) => clip(line, 500)).join("\n");
    const content = result
      ? h`<${result} message="${clip(message, 500)}">${text}</${result}>`
      : text && h`<system-out>${text}</system-out>`;
    return h`    <testcase classname="${name}" name="${test.name}">${content}</testcase>\n`;
  };
  return h`  <testsuite name="${name}" ${totals(tests)}>\n${tests.map(testCase)}  </testsuite>\n`;
}
