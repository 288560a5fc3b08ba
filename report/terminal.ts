import { clip, count, printable, table } from "../base/model/text.ts";
import type { CaseChange } from "../change/types.ts";
import { evidenceLines } from "./evidence.ts";
import { publicReview } from "./public_review.ts";
import { offeredChanges } from "./offered.ts";
import { changedTools, confirmedFirst, findingGroups, modelChanges, rankedSlices } from "./ranking.ts";
import { representativeSamples } from "./representative_samples.ts";
import type { Review } from "./types.ts";
import { usageLine } from "./usage.ts";
import { abridge, wordDiff } from "./word_diff.ts";
import * as say from "./wording.ts";

/** How the verdict is printed. */
export interface TerminalOptions {
  /** Uses ANSI colours. */
  color?: boolean;
  /** It goes to a CI log: leave out input, output, argument and assertion text. */
  shared?: boolean;
}

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };
type Paint = (style: keyof typeof CODES | undefined, text: string) => string;

const VERDICT_STYLE = { pass: "green", block: "red", inconclusive: "yellow" } as const;
const WEIGHT_STYLE = { block: "red", doubt: "yellow", warn: "yellow", waived: "dim" } as const;
const SHOWN = 3;

/** The verdict on one screen. Users' text in it is safe for a terminal or CI log. */
export function renderTerminal(whole: Review, { color, shared }: TerminalOptions = {}): string {
  const review = shared ? publicReview(whole) : whole;
  const paint: Paint = (style, text) =>
    color && style ? `\x1b[${CODES[style]}m${printable(text)}\x1b[0m` : printable(text);
  const { decision } = review;
  const { change, verdict } = decision;
  const plain = (lines: string[]) => lines.map(printable);
  const section = (title: string, lines: string[]) =>
    lines.length ? [paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];
  const columns = (rows: string[][]) => rows.length ? plain(table(rows).split("\n")) : [];
  const regressed = confirmedFirst(change.cases.filter((one) => one.status === "regressed"));
  const tools = changedTools(change);
  const fallen = rankedSlices(change).filter((slice) => (slice.delta ?? 0) < 0);
  const models = modelChanges(change);
  const offered = offeredChanges(change).map(([subject, how]) => [clip(subject, 60), how]);
  const title = clip(`${change.project}: ${change.baseline.target} → ${change.candidate.target}`, 100);
  const blocks = [
    [
      `${paint(VERDICT_STYLE[verdict], verdict.toUpperCase())}  ${paint("bold", title)}`,
      say.mainFigures(change).join(", "),
      ...plain(evidenceLines(decision)),
    ],
    [
      paint(say.whyPassIsEmpty(decision) ? "yellow" : undefined, say.reason(decision)),
      ...findingLines(review, paint),
      ...caveatLines(review, paint),
    ],
    [
      ...section("Errors", plain(errorLines(review))),
      ...section("Tools", [
        ...columns(
          tools.slice(0, SHOWN + 1).map((tool) => [
            tool.name,
            say.describeToolChange(tool),
            `${tool.baseline_calls} → ${tool.candidate_calls} calls`,
            tool.drifted ? `drift in ${count(tool.drifted, "case")}` : "",
          ]),
        ),
        ...more(tools.length - SHOWN - 1),
      ]),
      ...section("Offered to the model", [
        ...columns(offered.slice(0, SHOWN + 1)),
        ...more(offered.length - SHOWN - 1),
      ]),
      ...section("Models", [
        ...columns(models.slice(0, SHOWN).map((one) => [one.change, `in ${count(one.cases, "case")}`])),
        ...more(models.length - SHOWN),
      ]),
      ...section("Worst slices", [
        ...columns(fallen.slice(0, SHOWN).map((slice) => [slice.id, say.fractions(slice), say.points(slice.delta)])),
        ...more(fallen.length - SHOWN),
      ]),
      ...section("Regressed", [
        ...regressed.slice(0, SHOWN).flatMap((one) => regressionLines(one, review, paint)),
        ...more(regressed.length - SHOWN),
      ]),
    ],
    plain([
      `Usage: ${usageLine(review)}`,
      `Baseline: ${clip(say.describeBaseline(review), 200)}`,
      `Policy: ${clip(say.describePolicy(decision), 200)}`,
      ...review.notes.map((note) => `Note: ${clip(note, 400)}`),
      ...(review.full_report ? [`Review: ${review.full_report}`] : []),
      ...say.advice(review).map((step) => `Next: ${clip(step, 400)}`),
    ]),
  ];
  return blocks.filter((lines) => lines.length).map((lines) => lines.join("\n")).join("\n\n");
}

function more(left: number, noun?: string): string[] {
  return left > 0 ? [`and ${noun ? count(left, `more ${noun}`) : `${left} more`}`] : [];
}

function findingLines({ decision }: Review, paint: Paint): string[] {
  const groups = findingGroups(decision);
  const blocking = groups.filter((group) => group.weight === "block").length;
  const room = { block: 8, doubt: 4, warn: 4, waived: 3 };
  const shown = groups.filter(({ weight }) => room[weight]-- > 0);
  const lines = shown.flatMap(({ rule, weight, findings }) => {
    const listed = findings.slice(0, weight === "block" && blocking <= 2 ? 5 : 1);
    return listed.map((finding, i) => {
      const message = clip(finding.message, 160);
      const words = say.describeWaiver(finding);
      const waiver = words ? ` (${clip(words, 100)})` : "";
      const rest = i === listed.length - 1 ? more(findings.length - listed.length).map((text) => ` (${text})`) : [];
      const subject = finding.subject === "all" ? "" : ` [${clip(finding.subject, 60)}]`;
      const text = `${clip(rule, 60)}${subject}: ${message}${waiver}${rest.join("")}`;
      return `  ${paint(WEIGHT_STYLE[weight], weight.padEnd(7))} ${printable(text)}`;
    });
  });
  return [...lines, ...more(groups.length - shown.length, "rule").map((line) => `  ${line} with findings`)];
}

/** What the verdict did not check, or could not. */
function caveatLines({ decision }: Review, paint: Paint): string[] {
  const { idle_exceptions, policy } = decision;
  const labelled = (label: string, style: "yellow" | "dim", texts: string[]) =>
    [...texts.slice(0, 5), ...more(texts.length - 5)]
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

function errorLines({ decision: { change }, runs }: Review): string[] {
  return (["candidate", "baseline"] as const).flatMap((side) => {
    const errored = change.cases.filter((one) => one[side]?.errors);
    const lines = errored.slice(0, SHOWN).map(({ id }) => {
      const cause = runs?.[side].evidence(id).samples.find((sample) => sample.error !== undefined)?.error;
      // A stack trace has its cause at the end.
      const brief = cause && cause.length > 300 ? `${clip(cause, 100)} ${clip(cause.slice(-200), 200)}` : cause;
      return `${clip(id, 60)} (${side}): ${clip(brief || "the cause is in the stored run", 310)}`;
    });
    return [...lines, ...more(errored.length - SHOWN, "case")];
  });
}

function regressionLines(one: CaseChange, { runs }: Review, paint: Paint): string[] {
  const [label = "", ...others] = say.failingAssertions(one);
  const [before, after] = runs
    ? representativeSamples(one, runs.baseline.evidence(one.id).samples, runs.candidate.evidence(one.id).samples)
    : [];
  const assertion = runs?.candidate.cases.find(({ id }) => id === one.id)?.assertions.find((a) => a.label === label);
  const why = after?.checks?.find((check) => check.id === assertion?.id)?.message;
  const failure = [label && `fails ${clip(label, 80)}`, why && clip(why, 100)].filter(Boolean).join(": ");
  const lines = [printable([clip(one.id, 60), say.fractions(one), failure, ...more(others.length)].join("  "))];
  if (before?.output === undefined || after?.output === undefined) return lines;
  if (before.output === after.output) return [...lines, paint("dim", "  same output")];
  const pieces = abridge(wordDiff(before.output, after.output), 24, 48);
  let diff = "  ";
  let room = 100;
  for (const { kind, text } of pieces) {
    if (room <= 0) return [...lines, `${diff}…`];
    const flat = text.replace(/\s+/g, " ");
    room -= kind === "removed" ? 0 : flat.length + 8;
    diff += kind === "same"
      ? printable(flat)
      : kind === "added"
      ? paint("green", `{+${flat}+}`)
      : paint("red", `[-${flat}-]`);
  }
  return [...lines, diff];
}
