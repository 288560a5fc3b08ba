import { clip, count } from "../../base/model/text.ts";
import { VERSION } from "../../base/model/version.ts";
import { blocks, rulesOf } from "../../policy/findings.ts";
import type { Decision } from "../../policy/types.ts";
import { evidenceLines } from "../evidence.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { nextStep } from "../next_step.ts";
import { rankedSlices } from "../ranking.ts";
import type { Review } from "../types.ts";
import { projection, usageNotes, usageRows } from "../usage.ts";
import * as say from "../wording.ts";
import { caseList, CASES_SCRIPT } from "./case_list.ts";
import { differences, slices, tools } from "./comparison.ts";
import { findings, rules } from "./findings.ts";
import { matrixTable } from "./matrix_page.ts";
import { page, sidesGrid, type Tone } from "./page.ts";

const TONES = { pass: "good", block: "bad", inconclusive: "warn" } as const;

/**
 * The review as one HTML file that uses no network. Its size is bounded, and it says what it leaves out.
 * ```ts
 * import assert from "node:assert/strict";
 * import { compilePolicy, exampleChange } from "@driftgate/driftgate";
 * const decision = (await compilePolicy("version: 1")).judge(exampleChange(), new Date());
 * assert.match(renderHtml({ decision, now: new Date(), notes: [] }), /<title>.*PASS/i);
 * ```
 */
export function renderHtml(review: Review): string {
  const { change, verdict } = review.decision;
  const cases = caseList(review);
  return page(`${verdict.toUpperCase()}: ${change.project} · driftgate`, header(review), [
    { id: "findings", title: "Findings", body: findings(review, cases.link) },
    { id: "differences", title: "What differs", body: differences(review) },
    { id: "slices", title: "Slices", body: slices(review.decision) },
    { id: "matrix", title: "Matrix", body: review.matrix && matrixTable(review.matrix) },
    { id: "tools", title: "Tools", body: tools(change) },
    { id: "cases", title: "Cases", body: cases.body },
    { id: "usage", title: "Usage", body: usage(review) },
    { id: "rules", title: "Rules", body: [rules(review), provenance(review)] },
  ], CASES_SCRIPT);
}

function header(review: Review): Markup {
  const { change, verdict, policy } = review.decision;
  const worst = rankedSlices(change).find((slice) => (slice.delta ?? 0) < 0);
  const tone = say.whyPassIsEmpty(review.decision) ? "warn" : TONES[verdict];
  const { regressed, fixed, flaky } = change.summary;
  const step = nextStep(review);
  const errors = change.baseline.errors + change.candidate.errors;
  const figure = (name: string, value: string | number | undefined, tone?: Tone) =>
    value !== undefined && h`<div class="${value ? tone : ""}"><dt>${name}</dt><dd>${value}</dd></div>`;
  const amount = (status: string) => change.cases.filter((one) => one.status === status).length || undefined;
  return h`<header class="card"><div class="verdict ${tone}"><b id="verdict">${verdict.toUpperCase()}</b>
<div><h1>${headline(review.decision)}</h1>
<p>${clip(change.project, 100)}: <b>${change.baseline.target} → ${change.candidate.target}</b> · Baseline: ${
    say.describeBaseline(review)
  } · Policy: ${say.describePolicy(review.decision)}</p></div></div>
<dl class="figures">${[
    figure("Result", say.passLine(change)),
    figure("Regressed", regressed, "bad"),
    figure("Worst slice", worst && `${clip(worst.id, 40)} ${say.fractions(worst)}`, "bad"),
    figure("Fixed", fixed, "good"),
    figure("Flaky", flaky || undefined, "warn"),
    figure("Errored samples", errors || undefined, "warn"),
    figure("Added", amount("added")),
    figure("Removed", amount("removed")),
    figure("Tool calls", say.callTotals(change)),
  ]}</dl>${evidenceLines(review.decision).map((line) => h`<p class="next">${line}</p>`)}${
    policy.warning && h`<p class="next"><b>Warning:</b> ${policy.warning}</p>`
  }${review.notes.map((note) => h`<p class="next"><b>Note:</b> ${note}</p>`)}${
    step && h`<p class="next"><b>Next:</b> ${step}</p>`
  }</header>`;
}

function headline(decision: Decision): string {
  const rules = rulesOf(decision.findings.filter(blocks));
  if (rules.length === 0) return say.reason(decision);
  const others = rules.length > 2 ? ` and ${count(rules.length - 2, "more rule")}` : "";
  return `Blocked by ${rules.slice(0, 2).join(others ? ", " : " and ")}${others}`;
}

function usage(review: Review): Content {
  const projected = projection(review);
  const { change } = review.decision;
  const notes = usageNotes(change).join("; ");
  const rows = [...usageRows(change), ...(projected ? [projected] : [])];
  return [
    sidesGrid("Measure", rows.map(({ name, sides }) => [name, ...sides])),
    notes && h`<p class="aside">Tokens and cost: ${notes}.</p>`,
    projected && h`<p class="aside">The scenario estimate is the mean cost of a sample times the number of calls. \
It is no forecast: real traffic differs from these cases.</p>`,
  ];
}

function provenance({ decision: { change }, now }: Review): Markup {
  const [baseline, candidate] = [change.baseline, change.candidate]
    .map((run) => h`<code>${run.run_id}</code> (${say.describeCommit(run)})`);
  return h`<p class="aside">Baseline run ${baseline}, candidate run ${candidate}. \
Written by driftgate ${VERSION} on ${now.toISOString().slice(0, 16).replace("T", " at ")} UTC.</p>`;
}
