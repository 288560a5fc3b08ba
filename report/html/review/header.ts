import { clip, count, grouped } from "../../../base/model/text.ts";
import type { CaseStatus } from "../../../change/types.ts";
import { blocks, rulesOf } from "../../../policy/findings.ts";
import type { Decision } from "../../../policy/types.ts";
import { evidenceLines } from "../../evidence.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import { nextStep } from "../../next_step.ts";
import { rankedSlices } from "../../ranking.ts";
import type { Review } from "../../types.ts";
import * as say from "../../wording.ts";
import { type Tone, VERDICT_TONES } from "../page.ts";
import type { Filters } from "./filters.ts";

/** The verdict, its main figures and the next step. */
export function header(review: Review, filters: Filters): Markup {
  const { change, verdict, policy } = review.decision;
  const worst = rankedSlices(change).find((slice) =>
    (slice.delta ?? 0) < 0 && !say.mayHaveFallenByChance(slice, review.decision)
  );
  const tone = say.whyPassIsEmpty(review.decision) ? "warn" : VERDICT_TONES[verdict];
  const step = nextStep(review);
  const errors = change.baseline.errors + change.candidate.errors;
  const figure = (name: string, value: Content, tone?: Tone) =>
    value !== undefined && h`<div class="${value ? tone : ""}"><dt>${name}</dt><dd>${value}</dd></div>`;
  const cases = (name: string, status: CaseStatus, tone?: Tone) =>
    filters.count("status", status) > 0 &&
    figure(name, filters.link({ status }, grouped(filters.count("status", status))), tone);
  const isCompared = !change.baseline.absent && !change.candidate.population;
  const lines = [...say.whyNothingWasCompared(review), ...evidenceLines(review.decision)];
  return h`<header class="card"><div class="verdict ${tone}"><b id="verdict">${verdict.toUpperCase()}</b>
<div><h1>${headline(review.decision)}</h1>
<p>${clip(change.project, 100)}: <b>${say.sideNames(review).join(" → ")}</b>${
    say.needsBaselineLine(review) && ` · Baseline: ${say.describeBaseline(review)}`
  } · Policy: ${say.describePolicy(review.decision)}${
    review.all_targets_page && h` · <a href="${encodeURIComponent(review.all_targets_page)}">All targets</a>`
  }</p></div></div>
<dl class="figures">${[
    figure("Result", say.passLine(change)),
    isCompared && (cases("Regressed", "regressed", "bad") || figure("Regressed", 0)),
    worst &&
    figure("Worst slice", filters.link({ slice: worst.id }, `${clip(worst.id, 40)} ${say.fractions(worst)}`), "bad"),
    isCompared && (cases("Fixed", "fixed", "good") || figure("Fixed", 0)),
    isCompared && cases("Flaky", "flaky", "warn"),
    errors > 0 && figure("Errored samples", filters.link({ status: "errored" }, grouped(errors)), "warn"),
    cases("Added", "added"),
    cases("Removed", "removed"),
    !change.baseline.absent && figure("Tool calls", say.callTotals(change)),
  ]}</dl>${lines.map((line) => h`<p class="next">${line}</p>`)}${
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
