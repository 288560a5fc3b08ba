import { clip, count } from "../../base/model/text.ts";
import { sliceCases } from "../../change/slices.ts";
import type { CaseChange, CaseStatus, Change, Drift } from "../../change/types.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { rankedCases, STATUSES } from "../ranking.ts";
import type { Review } from "../types.ts";
import * as say from "../wording.ts";
import { caseDetail } from "./case_detail.ts";
import type { CaseLink } from "./findings.ts";
import { badge, type Tone } from "./page.ts";
import { sidesReader } from "../sides.ts";

// Together these keep a page under 10 MB.
const MAX_DETAILED_CASES = 200;
const MAX_DETAIL_BYTES = 2_500_000;
const MAX_ROW_BYTES = 4_000_000;
/** Outputs are read whole before they are cut, so huge ones end the details early. */
const MAX_READ_CHARACTERS = 50_000_000;

const PAGE_SIZE = 50;

const TONES: Record<CaseStatus, Tone> = {
  regressed: "bad",
  errored: "warn",
  added: "info",
  removed: "info",
  flaky: "warn",
  fixed: "good",
  failing: "plain",
  passing: "plain",
};

/** The cases, most important first, with their filters. The browser lays out a case only when it is opened. */
export function caseList(review: Review): { body: Content; link: CaseLink } {
  const { change } = review.decision;
  const ranked = rankedCases(review.decision);
  const drifts = Map.groupBy(change.drifts, (drift) => drift.case_id);
  const details = detailsOf(ranked, drifts, review);
  const { options, slicesOf } = sliceFilter(change);
  const anchors = new Map<string | undefined, string>();
  const rows: Markup[] = [];
  for (let room = MAX_ROW_BYTES; room > 0 && rows.length < ranked.length;) {
    const [index, one] = [rows.length, ranked[rows.length]];
    const facts = h`id="case-${index}" class="case${!details[index] && " line"}" data-status="${one.status}" \
data-slices="${slicesOf.get(one)}"${index >= PAGE_SIZE && " hidden"}`;
    const summary = caseSummary(one, drifts.get(one.id));
    room -= facts.text.length + summary.bytes;
    anchors.set(one.id, `#case-${index}`);
    rows.push(
      details[index]
        ? h`<details ${facts}><summary class="line">${summary}</summary><div>${details[index]}</div></details>\n`
        : h`<div ${facts}>${summary}</div>\n`,
    );
  }
  const byStatus = Map.groupBy(ranked, (one) => one.status);
  const button = (status: string, cases: unknown[]) =>
    h`<button value="${status}" aria-pressed="${String(!status)}">${status || "all"} ${cases.length}</button>`;
  const body = h`<div class="filters">\
<input id="search" type="search" aria-label="Search the cases" placeholder="Search ids, outputs and tools ( / )">\
<select id="slice" aria-label="Slice"${options.length < 2 && " hidden"}>${options}</select></div>
<div id="statuses" class="filters" role="group" aria-label="Status">${button("", ranked)}${
    STATUSES.map((status) => byStatus.has(status) && button(status, byStatus.get(status)!))
  }</div>${
    details.length < ranked.length &&
    h`<p id="left-out" class="aside">To keep this file small, only the ${count(details.length, "most important case")} \
can be opened and searched in full. Left out: the evidence of ${count(ranked.length - details.length, "case")}${
      rows.length < ranked.length && `, and the rows of ${count(ranked.length - rows.length, "case")}`
    }. The stored runs have everything.</p>`
  }<div id="case-list" class="card">${rows}</div>
<p class="line"><span id="shown" class="aside" role="status"></span><button id="more" hidden>Show more</button></p>`;
  return { body, link: (id) => anchors.get(id) };
}

function caseSummary(one: CaseChange, drifts?: Drift[]): Markup {
  const [failing] = say.failingAssertions(one);
  const note = [
    failing === undefined ? one.output_changed && "output changed" : `fails ${clip(failing, 80)}`,
    drifts && `drift in ${clip([...new Set(drifts.map((drift) => drift.tool))].join(", "), 60)}`,
    one.candidate?.assertions === 0 && "no assertion",
  ].filter(Boolean).join(" · ");
  return h`${badge(TONES[one.status], one.status)}<b>${clip(one.id, 120)}</b>${
    note && h`<span class="aside note">${note}</span>`
  }<span class="aside end">${say.fractions(one)}</span>`;
}

/** The evidence of the first cases, for as long as there is room. */
function detailsOf(
  ranked: CaseChange[],
  drifts: Map<string, Drift[]>,
  { decision: { change }, runs }: Review,
): Markup[] {
  const first = ranked.slice(0, MAX_DETAILED_CASES);
  const violations = Map.groupBy(change.violations, (violation) => violation.case_id);
  const sidesOf = runs && sidesReader(runs);
  const details: Markup[] = [];
  let [written, read] = [0, 0];
  for (const one of first) {
    if (written > MAX_DETAIL_BYTES || read > MAX_READ_CHARACTERS) break;
    const both = sidesOf?.(one);
    const sides = both && [both.baseline, both.candidate];
    const detail = caseDetail(one, drifts.get(one.id) ?? [], violations.get(one.id) ?? [], sides);
    details.push(detail);
    written += detail.bytes;
    for (const { output = "", trace = [] } of sides?.flatMap((side) => side.samples) ?? []) {
      read += output.length + 500 * trace.length;
    }
  }
  return details;
}

/** The slice menu, and for each case the numbers of its slices there. */
function sliceFilter({ cases, slices }: Change): { options: Markup[]; slicesOf: Map<CaseChange, string> } {
  const keys = slices.map((slice) => slice.key);
  const groups = sliceCases(cases, (one) => one.metadata, keys).slice(1, 2000);
  const slicesOf = new Map<CaseChange, string>();
  const options = groups.map(({ id, members }, i) => {
    for (const one of members) slicesOf.set(one, `${slicesOf.get(one) ?? " "}${i} `);
    return h`<option value=" ${i} ">${clip(id, 60)}</option>`;
  });
  return { options: [h`<option value="">All slices</option>`, ...options], slicesOf };
}

/** Filters and pages the list, and opens the case that a link names. */
export const CASES_SCRIPT = `
const [list, search, slice, statuses, shown, more] =
  ["case-list", "search", "slice", "statuses", "shown", "more"].map((id) => document.getElementById(id));
const rows = [...list.children];
const texts = [];
let status = "";
let limit = ${PAGE_SIZE};

function show(nextLimit = ${PAGE_SIZE}) {
  limit = nextLimit;
  const query = search.value.trim().toLowerCase();
  let matches = 0;
  rows.forEach((row, i) => {
    const match = (!status || row.dataset.status === status) && row.dataset.slices.includes(slice.value) &&
      (!query || (texts[i] ??= row.textContent.toLowerCase()).includes(query));
    row.toggleAttribute("hidden", !match || ++matches > limit);
  });
  for (const button of statuses.children) button.setAttribute("aria-pressed", button.value === status);
  shown.textContent = matches ? "Showing " + Math.min(limit, matches) + " of " + matches : "No case matches";
  more.hidden = matches <= limit;
}

function reveal(hash) {
  const row = hash.startsWith("#case-") && rows[hash.slice(6)];
  if (!row) return;
  if (row.hidden) {
    status = search.value = slice.value = "";
    show();
    row.hidden = false;
  }
  row.open = true;
  row.scrollIntoView();
}

search.oninput = slice.onchange = () => show();
more.onclick = () => show(limit + 4 * ${PAGE_SIZE});
statuses.onclick = ({ target }) => {
  status = target.value ?? status;
  show();
};
addEventListener("click", ({ target }) => reveal(target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
show();
reveal(location.hash);
`;
