import { clip, count, grouped, shellWord } from "../../../base/model/text.ts";
import type { Cause } from "../../../change/call_differences.ts";
import type { CaseChange, CaseStatus, Drift } from "../../../change/types.ts";
import type { Finding } from "../../../policy/types.ts";
import { describeCause, explainRegressions } from "../../causes.ts";
import { h, type Markup } from "../../markup.ts";
import type { Review } from "../../types.ts";
import * as say from "../../wording.ts";
import { badge, type Tone } from "../page.ts";
import { addressOf } from "./address.ts";
import type { CaseDetail } from "./case_detail.ts";
import type { Filters } from "./filters.ts";
import { weightBadge } from "./findings.ts";
import { decides, isOnGroups, type Lead } from "./leads.ts";
import { showCommand } from "./show_command.ts";

const MAX_ROW_BYTES = 4_000_000;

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

interface Parts {
  leads: Lead[];
  details: Map<string, CaseDetail>;
  filters: Filters;
}

/**
 * The cases with their filters. A browser that runs scripts keeps what is in `noscript` as one text, and the script
 * builds only the rows that it shows. So a long list opens quickly, and still works where scripts are forbidden.
 */
export function caseList(review: Review, ranked: CaseChange[], { leads, details, filters }: Parts): Markup {
  const { change } = review.decision;
  const drifts = Map.groupBy(change.drifts, ({ case_id }) => case_id);
  const causes = new Map(explainRegressions(review).map(({ case_id, cause }) => [case_id, cause]));
  const gravest = new Map<string, Finding>();
  for (const { finding, case_id, each } of leads) {
    if (decides(finding) && !isOnGroups(each)) gravest.getOrInsert(case_id, finding);
  }
  const listed: CaseChange[] = [];
  const rows: Markup[] = [];
  let room = MAX_ROW_BYTES;
  for (const one of ranked) {
    const { id } = one;
    const body = details.get(id)?.body;
    if (room <= 0 && !body) continue;
    const line = summary(one, gravest.get(id), causes.get(id), drifts.get(id));
    // The script puts the id into the command that a case without evidence gives.
    const word = !body && shellWord(id) !== id && h` data-word="${shellWord(id)}"`;
    const start = h`<details class="case" id="${addressOf({ case_id: id })}"${word}>\
<summary class="line">${line}</summary>`;
    room -= start.bytes;
    listed.push(one);
    rows.push(h`${start}${body && h`<div>${body}</div>`}</details>\n`);
  }

  const command = showCommand(review.runs?.candidate.file ?? change.candidate.run_id, h`<var>ID</var>`);
  const lacks = `the evidence of ${count(ranked.length - details.size, "case")}${
    rows.length < ranked.length ? `, and the rows of ${grouped(ranked.length - rows.length)}` : ""
  }`;
  return h`<div id="filters" role="search"><input id="search" type="search" aria-label="Search the cases" \
placeholder="Search ids, words and tools ( / )">${filters.menus(listed)}</div>
<p class="line"><span id="shown" class="aside" role="status"></span><a id="clear" href="#cases" hidden>Clear the filters</a></p>${
    details.size < ranked.length &&
    h`<p id="left-out" class="aside">To keep this file small, it leaves out ${lacks}. This prints any case: ${command}</p>
<template id="no-evidence"><div><p>This file leaves out the evidence of this case. This prints it: ${command}</p></div></template>`
  }<div id="case-list" class="card"><noscript>${rows}</noscript></div><button id="more" hidden>Show more</button>`;
}

function summary(one: CaseChange, finding?: Finding, cause?: Cause, drifts: Drift[] = []): Markup {
  const [failing] = say.failingAssertions(one);
  const [fallen] = Object.entries(one.scores ?? {}).filter(([, { delta }]) => delta !== 0).sort(([, a], [, b]) =>
    a.delta - b.delta
  );
  const tools = [...new Set(drifts.map(({ tool }) => tool))];
  const behaviour = cause && cause.kind !== "answer"
    ? clip(describeCause(cause, 1, (name) => name).join(""), 120)
    : tools.length > 0 && `drift in ${say.someOf(tools, 2, (tool) => clip(tool, 40))}`;
  const note = [
    behaviour,
    failing === undefined ? one.output_changed && "output changed" : `fails ${clip(failing, 80)}`,
    fallen && `${clip(fallen[0], 40)} ${say.means(fallen[1])}`,
    one.candidate?.assertions === 0 && "no assertion",
  ].filter(Boolean).join(" · ");
  const passes = one.baseline ? say.fractions(one) : say.fraction(one.candidate);
  return h`${badge(TONES[one.status], one.status)}<b>${clip(one.id, 120)}</b>${finding && weightBadge(finding)}${
    note && h`<span class="aside note">${note}</span>`
  }<span class="aside end">${passes}</span>`;
}
