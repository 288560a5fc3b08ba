import { basename, isAbsolute } from "node:path";
import { count } from "../base/model/text.ts";
import type { Group } from "../change/types.ts";
import type { Decision } from "../policy/types.ts";
import { type Alike, alikeFindings } from "./alike_findings.ts";
import { blockedSlice, describeBlockedSlice } from "./blocked_slice.ts";
import { describeCause } from "./causes.ts";
import { type ErrorCause, errorCauses } from "./error_causes.ts";
import { evidenceLines } from "./evidence.ts";
import { code, tableHead, tableRow, text } from "./markdown_text.ts";
import { nextStep } from "./next_step.ts";
import { offeredChanges } from "./offered.ts";
import { publicReview } from "./public_review.ts";
import { changedTools, modelChanges, rankedCases, rankedSlices, type Weight } from "./ranking.ts";
import { type SharedCause, sharedCauses } from "./shared_causes.ts";
import type { Review } from "./types.ts";
import { usageLine } from "./usage.ts";
import * as say from "./wording.ts";

/** GitHub refuses a comment over 65,536 characters. The rest is for whoever posts it. */
export const MAX_MARKDOWN_CHARACTERS = 60_000;

/** How many lines a section has, and how many names a line. */
const LISTED = 20;
/** A table with more rows is folded. */
const ROWS_IN_VIEW = 5;

export const ICONS = { pass: "✅", block: "⛔", inconclusive: "⚠️" };
const HEADINGS: Record<Weight, string> = { block: "Blocks", doubt: "Undecided", warn: "Warns", waived: "Waived" };

/** A heading, and one line for each item. */
interface Section {
  head: string;
  /** The first two lines of a table. */
  columns?: string;
  lines: string[];
  total: number;
  folded?: boolean;
}

/**
 * A pull-request comment of at most `room` characters. It holds no input, output, argument or assertion text. As a
 * `part` of a longer one, it is headed by its target, and leaves out the policy and the next step.
 * ```ts
 * import assert from "node:assert/strict";
 * import { compilePolicy, exampleChange } from "@driftgate/driftgate";
 * const decision = (await compilePolicy("version: 1")).judge(exampleChange(), new Date());
 * assert.match(renderMarkdown({ decision, now: new Date(), notes: [] }), /driftgate: PASS/);
 * ```
 */
export function renderMarkdown(
  whole: Review,
  { room = MAX_MARKDOWN_CHARACTERS, part }: { room?: number; part?: boolean } = {},
): string {
  const review = publicReview(whole);
  const { decision } = review;
  const { change, verdict } = decision;
  const gathered = blockedSlice(whole.decision, decision);
  const sides = say.sideNames(review).map((name) => code(name, 160)).join(" → ");
  const icon = say.whyPassIsEmpty(decision) ? ICONS.inconclusive : ICONS[verdict];
  const top = [
    part ? `### ${icon} ${code(change.candidate.target)}` : `## ${icon} driftgate: ${verdict.toUpperCase()}`,
    `**${say.reason(decision)}** in ${code(change.project)}, ${sides}.`,
    ...say.whyNothingWasCompared(review).map((line) => text(line)),
    say.mainFigures(change).join(" · "),
    ...gathered ? [`**${describeBlockedSlice(gathered, code)}**`] : [],
  ].join("\n\n");
  const errors = section("**Errors**", errorCauses(review), errorLine);
  const sections = [
    section("**Regressed**", sharedCauses(whole, review), causeLine),
    ...verdict === "inconclusive" ? [errors, ...findingSections(decision)] : [...findingSections(decision), errors],
    ...changeSections(decision, gathered?.slice),
  ].filter(({ total }) => total > 0);
  // With no rule above them, items would join the list of findings.
  const bottom = part
    ? ownLines(review).join("\n\n")
    : ["---\n", ...ownLines(review).map((line) => `- ${line}`), ...closingItems(review)].join("\n");
  return `${[top, ...fit(sections, room - top.length - bottom.length), bottom].join("\n\n")}\n`;
}

function causeLine({ cause, names }: SharedCause): string {
  const words = describeCause(cause, names.length, code).join("");
  if (names.length === 1) return `- ${code(names[0])} ${words}`;
  return `- ${count(names.length, "case")} ${words}: ${say.someOf(names, 3, code)}`;
}

function errorLine({ ids, side, cause }: ErrorCause): string {
  return `- ${say.someOf(ids, 3, code)} (${side}): ${text(cause)}`;
}

/** What the policy found and what it could not tell, the gravest first. */
function findingSections(decision: Decision): Section[] {
  const groups = alikeFindings(decision);
  const findings = (wanted: Weight) =>
    groups.filter(({ weight }) => weight === wanted).map(({ rule, weight, total, lines }) => {
      const description = decision.rules.find(({ id }) => id === rule)?.description;
      const head = `**${HEADINGS[weight]}: ${code(rule)}** (${total}) ${text(description ?? "")}`;
      return { ...section(head.trimEnd(), lines, findingLine), folded: weight === "warn" && lines.length > 1 };
    });
  const item = (sentence: string) => `- ${text(sentence)}`;
  const skipped = say.skippedRules(decision).own;
  return [
    section("**Could not be determined**", [...say.otherDoubts(decision), ...say.ruleErrors(decision)], item),
    ...findings("block"),
    ...findings("doubt"),
    section("**Evidence**", evidenceLines(decision), item),
    ...findings("waived"),
    section("**Exceptions that waive nothing**", decision.idle_exceptions.map(say.describeIdleException), item),
    ...findings("warn"),
    section("**Skipped rules of your policy**, which selected nothing", skipped, (id) => `- ${code(id)}`),
  ];
}

function findingLine({ subjects, message, waiver }: Alike): string {
  const said = `${text(message)}${waiver ? ` (${text(waiver)})` : ""}`;
  if (subjects.length === 1) return `- ${code(subjects[0])}: ${said}`;
  return `- ${subjects.length} alike: ${said} — ${say.someOf(subjects, LISTED, code)}`;
}

/** What else differs. It leaves out the cases and drifts that have a finding, and the slice that was `named` already. */
function changeSections(decision: Decision, named: Group | undefined): Section[] {
  const { change, findings } = decision;
  if (change.baseline.absent) return [];
  const told = new Set(findings.map(({ subject }) => subject));
  const cases = rankedCases(decision)
    .filter(({ id, status }) => status !== "passing" && status !== "failing" && !told.has(id))
    .filter(({ status, baseline, candidate }) => status !== "errored" || !(baseline?.errors || candidate?.errors));
  const slices = rankedSlices(change).filter((slice) => slice.delta && slice !== named);
  const drifts = change.drifts.filter(({ case_id, tool }) => !told.has(`${case_id}/${tool}`));
  return [
    table("Tools", ["Tool", "Change", "Calls", "Cases with drift"], changedTools(change), (tool) => [
      tool.name,
      say.describeToolChange(tool),
      `${tool.baseline_calls} → ${tool.candidate_calls}`,
      `${tool.drifted}`,
    ]),
    table("Offered to the model", ["What", "Change"], offeredChanges(change), (row) => row),
    table("Other cases that changed", ["Case", "Status", "Passing", "Failing assertions"], cases, (one) => [
      one.id,
      one.status,
      say.fractions(one),
      say.failingAssertions(one).join("; "),
    ]),
    table(
      "Slices that moved, worst first",
      ["Slice", "Passing", "Change"],
      slices,
      (slice) => say.sliceRow(slice, decision),
    ),
    table("Models", ["Answered by", "Cases"], modelChanges(change), (one) => [one.change, `${one.cases}`]),
    table("Other drift", ["Case", "Tool", "Drift"], drifts, (one) => [one.case_id, one.tool, say.describeDrift(one)]),
  ];
}

function ownLines(review: Review): string[] {
  return [
    `Usage: ${text(usageLine(review))}`,
    ...say.needsBaselineLine(review) ? [`Baseline: ${text(say.describeBaseline(review))}`] : [],
    ...review.notes.slice(0, 5).map((note) => `Note: ${text(note)}`),
  ];
}

/** The policy, the full report and the next step. */
export function closingItems(review: Review): string[] {
  const { decision, full_report } = review;
  const step = nextStep(review);
  return [
    `- Policy: ${text(say.describePolicy(decision))}`,
    ...decision.policy.warning ? [`- **Warning:** ${text(decision.policy.warning)}`] : [],
    `- Full report: ${full_report ? code(nameForOthers(full_report), 300) : "add `-o review.html` to the command"}`,
    ...step ? [`- **Next:** ${text(step, 400)}`] : [],
  ];
}

/** A path outside the project, such as a runner's temporary folder, leads a comment's reader nowhere. */
function nameForOthers(path: string): string {
  return isAbsolute(path) || /^\.\.[\\/]/.test(path) ? basename(path) : path;
}

function section<T>(head: string, items: T[], line: (item: T) => string): Section {
  return { head: `${head}\n`, lines: items.slice(0, LISTED).map(line), total: items.length };
}

function table<T>(title: string, columns: string[], items: T[], cells: (item: T) => string[]): Section {
  return {
    ...section(`**${title}**`, items, (item) => tableRow(cells(item), 160)),
    columns: `${tableHead(columns)}\n`,
    folded: items.length > ROWS_IN_VIEW,
  };
}

/** The sections in order, as far as there is room, with a count of the rest. */
function fit(all: Section[], room: number): string[] {
  const blocks: string[] = [];
  let omitted = 0;
  for (const { head, columns = "", lines, total, folded } of all) {
    let used = head.length + columns.length + 400;
    const kept = omitted ? [] : lines.filter((line) => (used += line.length + 1) < room);
    if (kept.length === 0) {
      omitted += total;
      continue;
    }
    const list = columns + kept.join("\n") + (total > kept.length ? `\n\n…and ${total - kept.length} more.` : "");
    blocks.push(`${head}\n${folded ? `<details><summary>Show ${total}</summary>\n\n${list}\n\n</details>` : list}`);
    room -= blocks.at(-1)!.length + 2;
  }
  return omitted ? [...blocks, `Left out for length: ${count(omitted, "more item")}. See the full report.`] : blocks;
}
