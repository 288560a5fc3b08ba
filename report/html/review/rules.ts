import { count, isPack } from "../../../base/model/text.ts";
import type { Decision, RuleResult } from "../../../policy/types.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import { badge } from "../page.ts";
import { stackedTable } from "../stacked_table.ts";

const TONES = { failed: "bad", error: "warn", waived: "info", passed: "good", skipped: "plain" } as const;

/** Every rule of the policy, and how it fared. The built-in ones that found nothing start folded. */
export function rules({ rules }: Decision): Content {
  const isQuiet = ({ status, source }: RuleResult) => isPack(source.file) && ["passed", "skipped"].includes(status);
  const [quiet, others] = [rules.filter(isQuiet), rules.filter((rule) => !isQuiet(rule))];
  return [
    others.length > 0 && table(others),
    quiet.length > 0 &&
    h`<details><summary class="aside">${count(quiet.length, "built-in rule")} found nothing</summary>${
      table(quiet)
    }</details>`,
  ];
}

function table(rules: RuleResult[]): Markup {
  const order = Object.keys(TONES);
  const rows = rules.toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status)).map((rule) => [
    h`<code class="name">${rule.id}</code>`,
    badge(rule.status === "failed" && rule.level === "warn" ? "warn" : TONES[rule.status], rule.status),
    rule.level,
    rule.description ?? h`<code>${rule.require}</code>`,
  ]);
  return stackedTable(["Rule", "Result", "Level", "What it asks"], rows);
}
