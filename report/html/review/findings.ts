import { clip, count } from "../../../base/model/text.ts";
import type { Finding, RuleResult } from "../../../policy/types.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import { findingGroups, weightOf } from "../../ranking.ts";
import type { Review } from "../../types.ts";
import * as say from "../../wording.ts";
import { badge } from "../page.ts";
import { addressOf, type Place } from "./address.ts";
import type { Filters } from "./filters.ts";
import { isOnGroups } from "./leads.ts";

const MAX_FINDINGS = 600;
const MAX_FINDINGS_OF_A_RULE = 100;
const UNFOLDED = 6;

const WEIGHTS = {
  block: ["bad", "blocks"],
  doubt: ["warn", "undecided"],
  warn: ["warn", "warns"],
  waived: ["info", "waived"],
} as const;

/** Where the page shows each finding, as closely as it can. */
export type Places = Map<Finding, Place>;

/** What could not be determined, then a card for each rule with findings. Those that only warn start closed. */
export function findings({ decision }: Review, places: Places, filters: Filters): Content {
  const groups = findingGroups(decision);
  const limit = Math.min(MAX_FINDINGS_OF_A_RULE, Math.ceil(MAX_FINDINGS / groups.length));
  const cards = groups.map(({ rule: id, weight, findings }) => {
    const rule = decision.rules.find((rule) => rule.id === id);
    const items = findings.slice(0, limit).map((finding) => item(finding, rule?.each, places.get(finding), filters));
    const [tone, verb] = WEIGHTS[weight];
    const { file, line } = findings[0].source;
    const cases = filters.count("rule", id);
    return h`<details class="card pad finding ${tone}"${weight !== "warn" && " open"}><summary class="line">\
${badge(tone, verb)}<b><code>${id}</code></b><span>${rule?.description}</span>\
<span class="aside end">${count(findings.length, "finding")}</span></summary><ul>${items.slice(0, UNFOLDED)}</ul>${
      items.length > UNFOLDED &&
      h`<details><summary class="aside">${items.length - UNFOLDED} more</summary><ul>${
        items.slice(UNFOLDED)
      }</ul></details>`
    }${
      findings.length > UNFOLDED &&
      h`<p class="aside">${
        findings.length > limit && `Not listed here: ${count(findings.length - limit, "finding")}. `
      }${cases > 0 && filters.link({ rule: id }, `Show this rule's ${count(cases, "case")}`)}</p>`
    }${rule && ruleText(rule, `${file}:${line}`)}</details>`;
  });
  const notice = (title: string, lines: string[]) =>
    lines.length > 0 &&
    h`<div class="card pad finding warn"><b>${title}</b><ul>${lines.map((line) => h`<li>${line}</li>`)}</ul></div>`;
  const { own } = say.skippedRules(decision);
  return [
    notice("Could not be determined", [...say.otherDoubts(decision), ...say.ruleErrors(decision)]),
    cards.length ? cards : h`<p class="card pad">No rule has a finding.</p>`,
    notice("Exceptions that waive nothing", decision.idle_exceptions.map(say.describeIdleException)),
    notice("Rules of your policy that selected nothing, and so checked nothing", own),
  ];
}

function item(finding: Finding, each: string | undefined, place: Place | undefined, filters: Filters): Markup {
  const { subject } = finding;
  const name = h`<code>${clip(subject, 120)}</code>`;
  const toPlace = (content: Content) => place ? h`<a href="#${addressOf(place)}">${content}</a>` : content;
  const users = each === "tools" ? filters.count("tool", subject) : 0;
  const further = isOnGroups(each)
    ? place && h`Fell the most: ${toPlace(clip(place.case_id, 60))}`
    : users > 1 && filters.link({ tool: subject }, count(users, "case"));
  return h`<li class="line">${isOnGroups(each) ? filters.link({ slice: subject }, name) : toPlace(name)}\
<span>${words(finding)}</span>${further && h`<span class="aside">${further}</span>`}</li>`;
}

/** What a finding does to the verdict, as a badge. */
export function weightBadge(finding: Finding): Markup {
  const [tone, verb] = WEIGHTS[weightOf(finding)];
  return badge(tone, verb);
}

/** A finding at the step that shows it. Its message is said again only if it is about that very call. */
export function findingAtStep(finding: Finding): Markup {
  const message = finding.step !== undefined && words(finding);
  return h`<p class="found">${weightBadge(finding)} <code>${finding.rule}</code> ${message}</p>`;
}

/** A finding within its case, with a link to its sample and step. */
export function findingLine(finding: Finding, place: Place): Markup {
  const subject = finding.case_id === undefined && `${clip(finding.subject, 120)}: `;
  const link = place.sample !== undefined && h`<a href="#${addressOf(place)}">${describePlace(place)}</a>`;
  return h`<p class="found">${weightBadge(finding)} <code>${finding.rule}</code> ${subject}${
    words(finding)
  } ${link}</p>`;
}

function describePlace({ form, side, sample = 0, step }: Place): string {
  return [form && "another form", `${side} sample ${sample + 1}`, step !== undefined && `step ${step + 1}`]
    .filter(Boolean).join(", ");
}

function words(finding: Finding): Content {
  const remark = say.describeWaiver(finding);
  return [clip(finding.message, 1000), remark && h` <span class="aside">${clip(remark, 300)}</span>`];
}

function ruleText({ each, when, require }: RuleResult, place: string): Markup {
  const fields = Object.entries({ each, when, require }).filter(([, text]) => text);
  return h`<div class="rule"><i># ${place}</i>${
    fields.map(([key, text]) => h`\n<i>${key}:</i> ${text!.trim()}`)
  }</div>`;
}
