import { clip, count } from "../../base/model/text.ts";
import type { Finding, RuleResult } from "../../policy/types.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { findingGroups } from "../ranking.ts";
import type { Review } from "../types.ts";
import * as say from "../wording.ts";
import { badge, grid, leftOut } from "./page.ts";

const MAX_FINDINGS = 600;
const MAX_FINDINGS_OF_A_RULE = 100;
const UNFOLDED = 6;

const WEIGHTS = {
  block: ["bad", "blocks"],
  doubt: ["warn", "undecided"],
  warn: ["warn", "warns"],
  waived: ["info", "waived"],
} as const;
const RULE_TONES = { failed: "bad", error: "warn", waived: "info", skipped: "plain", passed: "good" } as const;

/** Where a case is on the page, if it is there. */
export type CaseLink = (id: string | undefined) => string | undefined;

/** What could not be determined, then a card for each rule with findings. Only those that block start open. */
export function findings({ decision }: Review, link: CaseLink): Content {
  const { change, rules } = decision;
  const groups = findingGroups(decision);
  const limit = Math.min(MAX_FINDINGS_OF_A_RULE, Math.ceil(MAX_FINDINGS / groups.length));
  const firstUse = (tool: string) => change.drifts.find((drift) => drift.tool === tool)?.case_id;
  const cards = groups.map(({ rule: id, weight, findings }) => {
    const rule = rules.find((rule) => rule.id === id);
    const evidence = ({ case_id, subject }: Finding) =>
      rule?.each === "tools"
        ? link(firstUse(subject)) ?? "#tools"
        : link(case_id) ?? (rule?.each === "slices" && change.slices.length ? "#slices" : "#cases");
    const items = findings.slice(0, limit).map((finding) => item(finding, evidence(finding)));
    const [tone, verb] = WEIGHTS[weight];
    const { file, line } = findings[0].source;
    return h`<details class="card pad finding ${tone}"${weight !== "warn" && " open"}><summary class="line">\
${badge(tone, verb)}<b><code>${id}</code></b><span>${rule?.description}</span>\
<span class="aside end">${count(findings.length, "finding")}</span></summary><ul>${items.slice(0, UNFOLDED)}</ul>${
      items.length > UNFOLDED &&
      h`<details><summary class="aside">${items.length - UNFOLDED} more</summary><ul>${
        items.slice(UNFOLDED)
      }</ul></details>`
    }${leftOut(findings, limit, "finding")}${rule && ruleText(rule, `${file}:${line}`)}</details>`;
  });
  const notice = (title: string, lines: string[]) =>
    lines.length > 0 &&
    h`<div class="card pad finding warn"><b>${title}</b><ul>${lines.map((line) => h`<li>${line}</li>`)}</ul></div>`;
  const { own, builtIn } = say.skippedRules(decision);
  return [
    notice("Could not be determined", [...say.otherDoubts(decision), ...say.ruleErrors(decision)]),
    cards.length ? cards : h`<p class="card pad">No rule has a finding.</p>`,
    notice("Exceptions that waive nothing", decision.idle_exceptions.map(say.describeIdleException)),
    notice("Rules of your policy that selected nothing, and so checked nothing", own),
    builtIn.length > 0 && h`<p class="aside">Skipped, because they selected nothing: ${builtIn.join(", ")}.</p>`,
  ];
}

function item(finding: Finding, evidence: string): Markup {
  const waiver = say.describeWaiver(finding);
  return h`<li class="line"><a href="${evidence}"><code>${clip(finding.subject, 120)}</code></a>\
<span>${clip(finding.message, 400)}</span>${waiver && h`<span class="aside">${clip(waiver, 300)}</span>`}</li>`;
}

function ruleText({ each, when, require }: RuleResult, place: string): Markup {
  const fields = Object.entries({ each, when, require }).filter(([, text]) => text);
  return h`<div class="rule"><i># ${place}</i>${
    fields.map(([key, text]) => h`\n<i>${key}:</i> ${text!.trim()}`)
  }</div>`;
}

/** Every rule of the policy, and how it fared. */
export function rules({ decision }: Review): Markup {
  const order = Object.keys(RULE_TONES);
  const rows = decision.rules.toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status)).map((rule) => [
    h`<code class="tight">${rule.id}</code>`,
    badge(rule.status === "failed" && rule.level === "warn" ? "warn" : RULE_TONES[rule.status], rule.status),
    rule.level,
    rule.description ?? h`<code>${rule.require}</code>`,
  ]);
  return grid(["Rule", "Result", "Level", "What it asks"], rows);
}
