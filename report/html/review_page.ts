import { VERSION } from "../../base/model/version.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { rankedCases } from "../ranking.ts";
import type { Review } from "../types.ts";
import { projection, usageNotes, usageRows } from "../usage.ts";
import * as say from "../wording.ts";
import { MATRIX_STYLES, matrixTable } from "./matrix_page.ts";
import { grid, page, sidesGrid } from "./page.ts";
import { caseList } from "./review/case_list.ts";
import { causes } from "./review/causes.ts";
import { differences } from "./review/differences.ts";
import { chooseEvidence, placesOf } from "./review/evidence.ts";
import { Filters } from "./review/filters.ts";
import { findings } from "./review/findings.ts";
import { header } from "./review/header.ts";
import { intervals } from "./review/intervals.ts";
import { fallOf, leadsOf } from "./review/leads.ts";
import { rules } from "./review/rules.ts";
import { SCRIPT } from "./review/script.ts";
import { REVIEW_STYLES } from "./review/styles.ts";
import { tools } from "./review/tools.ts";
import { STACKED_STYLES } from "./stacked_table.ts";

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
  const { decision, matrix } = review;
  const { change, verdict } = decision;
  const leads = leadsOf(decision);
  const filters = new Filters(review, leads);
  // Among cases of one rank, the one that fell furthest is first.
  const { fallen = [], others = [] } = Object.groupBy(change.cases, (one) => fallOf(one) > 0 ? "fallen" : "others");
  const cases = fallen.sort((a, b) => fallOf(b) - fallOf(a)).concat(others);
  const ranked = rankedCases({ ...decision, change: { ...change, cases } });
  const details = chooseEvidence(review, leads, ranked);

  const sections = [
    { id: "why", title: "Why", body: causes(review, filters) },
    { id: "findings", title: "Findings", body: findings(review, placesOf(leads, details), filters) },
    { id: "differences", title: "What differs", body: differences(review) },
    { id: "results", title: "Results", body: intervals(decision, filters) },
    { id: "matrix", title: "Matrix", body: matrix && matrixTable(matrix) },
    { id: "tools", title: "Tools", body: tools(change, filters) },
    { id: "cases", title: "Cases", body: caseList(review, ranked, { leads, details, filters }) },
    { id: "usage", title: "Usage", body: usage(review) },
    { id: "rules", title: "Rules", body: [rules(decision), provenance(review)] },
  ];
  const title = `${verdict.toUpperCase()}: ${change.project} · driftgate`;
  return page(title, header(review, filters), sections, SCRIPT, REVIEW_STYLES + STACKED_STYLES + MATRIX_STYLES);
}

function usage(review: Review): Content {
  const projected = projection(review);
  const { change } = review.decision;
  const notes = usageNotes(change).join("; ");
  const rows = [...usageRows(change), ...(projected ? [projected] : [])];
  return [
    change.baseline.absent
      ? grid(["Measure", "Candidate"], rows.map(({ name, sides }) => [name, sides[1]]))
      : sidesGrid("Measure", rows.map(({ name, sides }) => [name, ...sides])),
    notes && !change.baseline.absent && h`<p class="aside">Tokens and cost: ${notes}.</p>`,
    projected && h`<p class="aside">The scenario estimate is the mean cost of a sample times the number of calls. \
It is no forecast: real traffic differs from these cases.</p>`,
  ];
}

function provenance({ decision: { change }, now }: Review): Markup {
  const [baseline, candidate] = [change.baseline, change.candidate]
    .map((run) => h`<code>${run.run_id}</code> (${say.describeCommit(run)})`);
  return h`<p class="aside">${!change.baseline.absent && h`Baseline run ${baseline}. `}Candidate run ${candidate}. \
Written by driftgate ${VERSION} on ${now.toISOString().slice(0, 16).replace("T", " at ")} UTC.</p>`;
}
