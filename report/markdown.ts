import { clip, count, printable } from "../base/model/text.ts";
import type { Finding } from "../policy/types.ts";
import { evidenceLines } from "./evidence.ts";
import { publicReview } from "./public_review.ts";
import { offeredChanges } from "./offered.ts";
import { changedTools, findingGroups, modelChanges, rankedCases, rankedSlices, type Weight } from "./ranking.ts";
import type { Review } from "./types.ts";
import { usageLine } from "./usage.ts";
import * as say from "./wording.ts";

/** GitHub refuses a comment over 65,536 characters. The rest is for whoever posts it. */
export const MAX_MARKDOWN_CHARACTERS = 60_000;

export const ICONS = { pass: "✅", block: "⛔", inconclusive: "⚠️" };
const HEADINGS: Record<Weight, string> = { block: "Blocks", doubt: "Undecided", warn: "Warns", waived: "Waived" };

/** A heading, and one line for each item. */
interface Section {
  head: string;
  lines: string[];
  total: number;
  folded?: boolean;
}

/**
 * A pull-request comment. It holds no input, output, argument or assertion text.
 * ```ts
 * import assert from "node:assert/strict";
 * import { compilePolicy, exampleChange } from "@driftgate/driftgate";
 * const decision = (await compilePolicy("version: 1")).judge(exampleChange(), new Date());
 * assert.match(renderMarkdown({ decision, now: new Date(), notes: [] }), /driftgate: PASS/);
 * ```
 */
export function renderMarkdown(whole: Review, { room = MAX_MARKDOWN_CHARACTERS }: { room?: number } = {}): string {
  const review = publicReview(whole);
  const { decision } = review;
  const { change, verdict } = decision;
  const top = [
    `## ${say.whyPassIsEmpty(decision) ? ICONS.inconclusive : ICONS[verdict]} driftgate: ${verdict.toUpperCase()}`,
    `**${say.reason(decision)}** in ${code(change.project)}, ` +
    `${code(change.baseline.target)} → ${code(change.candidate.target)}.`,
    say.mainFigures(change).join(" · "),
    ...evidenceLines(decision).map((line) => text(line)),
  ].join("\n\n");
  const bottom = [
    `Usage: ${text(usageLine(review))}`,
    `Baseline: ${text(say.describeBaseline(review))}`,
    `Policy: ${text(say.describePolicy(decision))}`,
    ...decision.policy.warning ? [`**Warning:** ${text(decision.policy.warning)}`] : [],
    ...review.notes.slice(0, 5).map((note) => `Note: ${text(note)}`),
    ...say.advice(review).map((step) => `**Next:** ${text(step)}`),
    `Full report: ${review.full_report ? code(review.full_report, 300) : "add `-o review.html` to the command"}`,
  ].map((line) => `- ${line}`).join("\n");
  const body = fit(sections(review), room - top.length - bottom.length);
  return `${[top, ...body, "---", bottom].join("\n\n")}\n`;
}

function sections({ decision }: Review): Section[] {
  const { change, rules } = decision;
  const groups = findingGroups(decision);
  const findings = (wanted: Weight) =>
    groups.filter(({ weight }) => weight === wanted).map(({ rule, weight, findings }) => {
      const description = rules.find(({ id }) => id === rule)?.description;
      const head = `**${HEADINGS[weight]}: ${code(rule)}** (${findings.length}) ${text(description ?? "")}`;
      return { ...section(head.trimEnd(), findings, findingLine), folded: weight === "warn" };
    });
  const skipped = say.skippedRules(decision);
  const ruleLine = (id: string) => `- ${code(id)}`;
  const cases = rankedCases(decision).filter(({ status }) => status !== "passing" && status !== "failing");
  return [
    section(
      "**Could not be determined**",
      [...say.otherDoubts(decision), ...say.ruleErrors(decision)],
      (doubt) => `- ${text(doubt)}`,
    ),
    ...findings("block"),
    ...findings("doubt"),
    ...findings("waived"),
    section(
      "**Exceptions that waive nothing**",
      decision.idle_exceptions,
      (one) => `- ${text(say.describeIdleException(one))}`,
    ),
    ...findings("warn"),
    section("**Skipped rules of your policy**, which selected nothing", skipped.own, ruleLine),
    table("Tools", ["Tool", "Change", "Calls", "Cases with drift"], changedTools(change), (tool) => [
      tool.name,
      say.describeToolChange(tool),
      `${tool.baseline_calls} → ${tool.candidate_calls}`,
      `${tool.drifted}`,
    ]),
    table("Offered to the model", ["What", "Change"], offeredChanges(change), (row) => row),
    table("Cases that changed", ["Case", "Status", "Passing", "Failing assertions"], cases, (one) => [
      one.id,
      one.status,
      say.fractions(one),
      say.failingAssertions(one).join("; "),
    ]),
    table("Slices, worst first", ["Slice", "Passing", "Change"], rankedSlices(change), (slice) => [
      slice.id,
      say.fractions(slice),
      say.points(slice.delta),
    ]),
    table("Models", ["Answered by", "Cases"], modelChanges(change), (one) => [one.change, `${one.cases}`]),
    {
      ...section(
        "**Drift**",
        change.drifts,
        (drift) => `- ${code(drift.case_id)} ${code(drift.tool)}: ${text(say.describeDrift(drift))}`,
      ),
      folded: true,
    },
    { ...section("**Skipped rules** that are built in", skipped.builtIn, ruleLine), folded: true },
  ].filter(({ total }) => total > 0);
}

function section<T>(head: string, items: T[], line: (item: T) => string): Section {
  return { head: `${head}\n`, lines: items.slice(0, 20).map(line), total: items.length };
}

function table<T>(title: string, columns: string[], items: T[], cells: (item: T) => string[]): Section {
  const row = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return {
    ...section("", items, (item) => row(cells(item).map((cell) => text(cell, 160)))),
    head: `**${title}**\n\n${row(columns)}\n${row(columns.map(() => "---"))}`,
  };
}

function findingLine(finding: Finding): string {
  const waiver = say.describeWaiver(finding);
  return `- ${code(finding.subject)}: ${text(finding.message)}${waiver ? ` (${text(waiver)})` : ""}`;
}

/** The sections in order, as far as there is room, with a count of the rest. */
function fit(all: Section[], room: number): string[] {
  const blocks: string[] = [];
  let omitted = 0;
  for (const { head, lines, total, folded } of all) {
    let used = head.length + 400;
    const kept = omitted ? [] : lines.filter((line) => (used += line.length + 1) < room);
    if (kept.length === 0) {
      omitted += total;
      continue;
    }
    const list = kept.join("\n") + (total > kept.length ? `\n\n…and ${total - kept.length} more.` : "");
    blocks.push(`${head}\n${folded ? `<details><summary>Show ${total}</summary>\n\n${list}\n\n</details>` : list}`);
    room -= blocks.at(-1)!.length + 2;
  }
  return omitted ? [...blocks, `Left out for length: ${count(omitted, "more item")}. See the full report.`] : blocks;
}

/** Text with no markup. Mentions, references, emoji and links ignore backslashes, so a zero-width space breaks them. */
export function text(raw: string, width = 300): string {
  return printable(clip(raw, width))
    .replace(/[\\`*[\]|~$]|(?<![a-z\d])_|_(?![a-z\d])|^[-+#]|(?<=^\d+)[.)]/gi, "\\$&")
    .replace(/[&<>]/g, (special) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[special]!)
    .replace(/@|[#!](?=\w)|:(?=\/\/|[\w+\\-]+:)|\bwww(?=\.)|\bGH(?=-\d)/gi, "$&\u200b");
}

function code(raw: string, width = 100): string {
  const content = printable(clip(raw, width)) || " ";
  const fence = "`".repeat(1 + Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 ? `${fence} ${content} ${fence}` : `\`${content}\``;
}
