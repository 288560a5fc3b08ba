import { clip, count, printable, table } from "../base/model/text.ts";
import type { Group } from "../change/types.ts";
import { blocks } from "../policy/findings.ts";
import type { Decision } from "../policy/types.ts";
import { type Alike, alikeFindings } from "./alike_findings.ts";
import { blockedSlice, describeBlockedSlice } from "./blocked_slice.ts";
import { errorCauses } from "./error_causes.ts";
import { evidenceLines } from "./evidence.ts";
import { nextStep } from "./next_step.ts";
import { offeredChanges } from "./offered.ts";
import { type Paint, painter } from "./paint.ts";
import { publicReview } from "./public_review.ts";
import { changedTools, modelChanges, rankedSlices } from "./ranking.ts";
import { causeLines, sharedCauseLines } from "./terminal_causes.ts";
import type { Review } from "./types.ts";
import { usageLine } from "./usage.ts";
import * as say from "./wording.ts";

/** How the verdict is printed. */
export interface TerminalOptions {
  /** Uses ANSI colours. */
  color?: boolean;
  /** It goes to a CI log: leave out input, output, argument and assertion text. */
  shared?: boolean;
  /** It is one target's part of a longer verdict, which gives the policy, the review and the next step once. */
  part?: boolean;
}

const VERDICT_STYLE = { pass: "green", block: "red", inconclusive: "yellow" } as const;
const WEIGHT_STYLE = { block: "red", doubt: "yellow", warn: "yellow", waived: "dim" } as const;
const SHOWN = 3;

/** The verdict on one screen, with its cause first. Users' text in it is safe for a terminal or CI log. */
export function renderTerminal(whole: Review, { color, shared, part }: TerminalOptions = {}): string {
  const review = shared ? publicReview(whole) : whole;
  const paint = painter(color);
  const { decision } = review;
  const { change, verdict } = decision;
  const title = clip(`${change.project}: ${say.sideNames(review).join(" → ")}`, 160);
  const gathered = blockedSlice(whole.decision, decision);
  const why = section("Regressed", shared ? sharedCauseLines(whole, review) : causeLines(review, paint), paint);
  const errors = section("Errors", errorLines(review).map(printable), paint);
  // What decided the verdict comes before the rules' findings, and what did not comes after them.
  const leading = verdict === "inconclusive" ? errors : regressionBlocks(decision) ? why : [];
  const trailing = [errors, why].filter((lines) => lines !== leading).flat();
  const paragraphs = [
    [
      `${paint(VERDICT_STYLE[verdict], verdict.toUpperCase())}  ${paint("bold", title)}`,
      ...say.whyNothingWasCompared(review).map((line) => paint("yellow", clip(line, 300))),
      say.mainFigures(change).join(", "),
    ],
    [
      ...gathered ? [paint("bold", describeBlockedSlice(gathered, (name) => clip(name, 80)))] : [],
      ...leading,
    ],
    [
      paint(say.whyPassIsEmpty(decision) ? "yellow" : undefined, say.reason(decision)),
      ...findingLines(decision, paint),
      ...caveatLines(decision, paint),
    ],
    evidenceLines(decision).map(printable),
    [...trailing, ...changeLines(decision, gathered?.slice, paint)],
    [...ownLines(review), ...part ? [] : closingLines(review)].map(printable),
  ];
  return paragraphs.filter((lines) => lines.length).map((lines) => lines.join("\n")).join("\n\n");
}

function section(title: string, lines: string[], paint: Paint): string[] {
  return lines.length ? [paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];
}

function regressionBlocks({ change, findings }: Decision): boolean {
  const blocked = new Set(findings.filter(blocks).map(({ case_id }) => case_id));
  return change.cases.some(({ id, status }) => status === "regressed" && blocked.has(id));
}

function findingLines(decision: Decision, paint: Paint): string[] {
  const groups = alikeFindings(decision);
  const blocking = groups.filter((group) => group.weight === "block").length;
  const room = { block: 8, doubt: 4, warn: 4, waived: 3 };
  const shown = groups.filter(({ weight }) => room[weight]-- > 0);
  const lines = shown.flatMap(({ rule, weight, lines }) => {
    // One example of a warning is enough.
    const listed = weight === "warn"
      ? [{ ...lines[0], subjects: lines[0].subjects.slice(0, 1) }]
      : lines.slice(0, weight === "block" && blocking <= 2 ? 5 : 1);
    const left = subjectsIn(lines) - subjectsIn(listed);
    return listed.map((alike, i) => {
      const rest = i === listed.length - 1 && left > 0 ? ` (and ${left} more)` : "";
      return `  ${paint(WEIGHT_STYLE[weight], weight.padEnd(7))} ${printable(findingText(rule, alike) + rest)}`;
    });
  });
  return [...lines, ...say.andMore(groups.length - shown.length, "rule").map((line) => `  ${line} with findings`)];
}

function subjectsIn(lines: Alike[]): number {
  return lines.reduce((sum, { subjects }) => sum + subjects.length, 0);
}

function findingText(rule: string, { subjects, message, waiver }: Alike): string {
  const width = subjects.length > 1 ? 40 : 60;
  const names = say.someOf(subjects, SHOWN, (subject) => clip(subject, width));
  const about = names === "all" ? "" : ` [${names}]`;
  return `${clip(rule, 60)}${about}: ${clip(message, 160)}${waiver ? ` (${clip(waiver, 100)})` : ""}`;
}

/** What the verdict did not check, or could not. */
function caveatLines(decision: Decision, paint: Paint): string[] {
  const { idle_exceptions, policy } = decision;
  const labelled = (label: string, style: "yellow" | "dim", texts: string[]) =>
    [...texts.slice(0, 5), ...say.andMore(texts.length - 5)]
      .map((text) => `  ${paint(style, label.padEnd(7))} ${printable(clip(text, 300))}`);
  // Built-in rules often select nothing, and listing those would teach people to ignore the line.
  const skipped = printable(say.skippedRules(decision).own.map((id) => clip(id, 60)).join(", "));
  const idle = (status: string) =>
    idle_exceptions.filter((one) => one.status === status).map(say.describeIdleException);
  return [
    ...labelled("warn", "yellow", policy.warning ? [policy.warning] : []),
    ...labelled("doubt", "yellow", say.otherDoubts(decision)),
    ...labelled("error", "yellow", say.ruleErrors(decision)),
    ...labelled("expired", "yellow", idle("expired")),
    ...labelled("unused", "dim", idle("unused")),
    ...skipped
      ? [`  ${paint("yellow", "skipped")} ${skipped} (your policy: selected nothing, so checked nothing)`]
      : [],
  ];
}

/** The first few causes on each side. */
function errorLines(review: Review): string[] {
  const bySide = Map.groupBy(errorCauses(review), ({ side }) => side === "baseline");
  return [...bySide.values()].flatMap((causes) => [
    ...causes.slice(0, SHOWN).map(({ ids, side, cause }) =>
      `${say.someOf(ids, SHOWN, (id) => clip(id, 60))} (${side}): ${cause}`
    ),
    ...say.andMore(causes.slice(SHOWN).flatMap(({ ids }) => ids).length, "case"),
  ]);
}

/** What else differs: tools, models and slices, less the slice that was `named` already. */
function changeLines(decision: Decision, named: Group | undefined, paint: Paint): string[] {
  const { change } = decision;
  if (change.baseline.absent) return [];
  const listed = (title: string, limit: number, rows: string[][]) => {
    const lines = rows.length > 0 ? printable(table(rows.slice(0, limit))).split("\n") : [];
    return section(title, [...lines, ...say.andMore(rows.length - limit)], paint);
  };
  const tools = changedTools(change).map((tool) => [
    tool.name,
    say.describeToolChange(tool),
    `${tool.baseline_calls} → ${tool.candidate_calls} calls`,
    tool.drifted ? `drift in ${count(tool.drifted, "case")}` : "",
  ]);
  const fallen = rankedSlices(change).filter((slice) => (slice.delta ?? 0) < 0 && slice !== named);
  return [
    ...listed("Tools", SHOWN + 1, tools),
    ...listed("Offered to the model", SHOWN + 1, offeredChanges(change).map(([what, how]) => [clip(what, 60), how])),
    ...listed("Models", SHOWN, modelChanges(change).map((one) => [one.change, `in ${count(one.cases, "case")}`])),
    ...listed("Worst slices", SHOWN, fallen.map((slice) => say.sliceRow(slice, decision))),
  ];
}

function ownLines(review: Review): string[] {
  return [
    `Usage: ${usageLine(review)}`,
    ...say.needsBaselineLine(review) ? [`Baseline: ${clip(say.describeBaseline(review), 200)}`] : [],
    ...review.notes.map((note) => `Note: ${clip(note, 400)}`),
  ];
}

/** The policy, the review and the next step. */
export function closingLines(review: Review): string[] {
  const step = nextStep(review);
  return [
    `Policy: ${clip(say.describePolicy(review.decision), 200)}`,
    ...review.full_report ? [`Review: ${review.full_report}`] : [],
    ...step ? [`Next: ${clip(step, 400)}`] : [],
  ];
}
