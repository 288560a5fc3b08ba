// The verdict of `check --all`: a line for each target, and then the whole report of each that needs a look.
import { clip, count, printable, table } from "../base/model/text.ts";
import { blocks, rulesOf } from "../policy/findings.ts";
import type { Verdict } from "../policy/types.ts";
import { closingItems, ICONS, MAX_MARKDOWN_CHARACTERS, renderMarkdown } from "./markdown.ts";
import { tableHead, tableRow, text } from "./markdown_text.ts";
import { nextStep } from "./next_step.ts";
import { closingLines, renderTerminal, type TerminalOptions } from "./terminal.ts";
import type { Review, Reviews } from "./types.ts";
import * as say from "./wording.ts";

/** More reports than this would bury the table. The others are in their reviews. */
const MAX_REPORTS = 3;
const MAX_COMMENT_ROWS = 50;

export const COLUMNS = ["Target", "Verdict", "Result"];

export function headline({ targets }: Reviews): string {
  const having = (verdict: Verdict) => targets.filter(({ decision }) => decision.verdict === verdict).length;
  const counts = [[having("block"), "blocked"], [having("inconclusive"), "inconclusive"], [having("pass"), "passed"]];
  const parts = counts.filter(([amount]) => amount).map((pair) => pair.join(" "));
  return `${targets[0].decision.change.project}: ${count(targets.length, "target")}, ${parts.join(", ")}`;
}

/** The cells of a target's line, under `COLUMNS`. */
export function rowOf({ decision: { change, verdict, findings } }: Review): string[] {
  const removed = change.removed_targets?.map(({ name }) => name).join(", ");
  const blocking = rulesOf(findings.filter(blocks));
  const warnings = findings.filter((finding) => finding.level === "warn").length;
  const waived = findings.filter((finding) => finding.waived).length;
  const result = [
    change.baseline.absent && "new, so nothing was compared",
    !change.baseline.absent && change.baseline.target !== change.candidate.target &&
    `compared with ${clip(change.baseline.target, 60)}`,
    say.passLine(change),
    change.summary.regressed > 0 && `${change.summary.regressed} regressed`,
    blocking.length > 0 && `blocked by ${say.someOf(blocking, 2, (rule) => clip(rule, 40))}`,
    blocking.length === 0 && warnings > 0 && count(warnings, "warning"),
    waived > 0 && `${waived} waived`,
    removed && `the suite no longer has ${removed}`,
  ];
  return [clip(change.candidate.target, 60), verdict, clip(result.filter(Boolean).join(", "), 200)];
}

export function renderAllInTerminal(reviews: Reviews, options: TerminalOptions): string {
  const rows = table(reviews.targets.map(rowOf)).split("\n").map((line) => `  ${printable(line)}`);
  const summary = [`${reviews.verdict.toUpperCase()}  ${printable(clip(headline(reviews), 200))}`, ...rows];
  const notes = sharedNotes(reviews).map((note) => printable(`Note: ${note}`));
  const closing = closingLines(decisive(reviews)).map(printable);
  const reports = notPassing(reviews).map((review) => renderTerminal(review, { ...options, part: true }));
  return [...reports, [...summary, ...notes].join("\n"), closing.join("\n")].join("\n\n");
}

export function renderAllAsMarkdown(reviews: Reviews): string {
  const listed = gravestFirst(reviews).slice(0, MAX_COMMENT_ROWS);
  const left = reviews.targets.length - listed.length;
  const top = [
    `## ${ICONS[reviews.verdict]} driftgate: ${reviews.verdict.toUpperCase()}`,
    text(headline(reviews)),
    [tableHead(COLUMNS), ...listed.map((one) => tableRow(rowOf(one)))].join("\n"),
    ...left > 0 ? [`…and ${count(left, "more target")}.`] : [],
    ...sharedNotes(reviews).map((note) => `Note: ${text(note)}`),
  ].join("\n\n");
  const shown = notPassing(reviews);
  const bottom = ["---\n", ...closingItems(decisive(reviews))].join("\n");
  const room = Math.floor((MAX_MARKDOWN_CHARACTERS - top.length - bottom.length) / Math.max(1, shown.length));
  const reports = shown.map((review) => renderMarkdown(review, { room, part: true }));
  return [`${top}\n`, ...reports, `${bottom}\n`].join("\n");
}

/** The target whose next step comes first, with the page of all in place of its own. */
function decisive(reviews: Reviews): Review {
  const ranked = gravestFirst(reviews);
  const alike = ranked.filter(({ decision }) => decision.verdict === ranked[0].decision.verdict);
  return { ...alike.find(nextStep) ?? alike[0], full_report: reviews.full_report };
}

export function renderAllAsJson(reviews: Reviews): string {
  return `${JSON.stringify(decisionsOf(reviews))}\n`;
}

export function decisionsOf({ verdict, targets }: Reviews): object {
  return {
    verdict,
    targets: targets.map(({ decision }) => ({ target: decision.change.candidate.target, ...decision })),
  };
}

function gravestFirst({ targets }: Reviews): Review[] {
  return (["block", "inconclusive", "pass"] as const).flatMap((verdict) =>
    targets.filter(({ decision }) => decision.verdict === verdict)
  );
}

function notPassing(reviews: Reviews): Review[] {
  return gravestFirst(reviews).filter(({ decision }) => decision.verdict !== "pass").slice(0, MAX_REPORTS);
}

/** The notes of the targets that passed, which no report of theirs shows. */
function sharedNotes({ targets }: Reviews): string[] {
  const notes = targets.flatMap(({ decision, notes }) => decision.verdict === "pass" ? notes : []);
  return [...new Set(notes)].slice(0, 5).map((note) => clip(note, 400));
}
