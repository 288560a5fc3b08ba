// One sample as a conversation: open at the step that matters, and folded around it.
import type { Sample } from "../../../base/model/sample.ts";
import { count } from "../../../base/model/text.ts";
import type { Cause } from "../../../change/call_differences.ts";
import { harmOf } from "../../../change/first_difference.ts";
import type { CallOrigins } from "../../../change/origins_by_step.ts";
import type { FactsOf } from "../../../change/tool_facts.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import { addressOf } from "./address.ts";
import { entriesOf, type Entry } from "./entries.ts";
import { entryView, isMarked, type Marks } from "./entry_view.ts";
import { decides } from "./leads.ts";
import type { Located } from "./locate.ts";

/** The steps of one sample that the page holds, beside those that a finding leads to. */
const MAX_HELD_STEPS = 200;
/** The characters of each text in a step that matters, and in any other. */
const MAX_TEXT_CHARACTERS = 20_000;
const OTHER_TEXT_CHARACTERS = 4000;
/** A conversation this short is not folded. Of a longer one, as many steps are in view from where it opens. */
const IN_VIEW = 8;
/** The writes and differing calls that are in view further on. */
const MAX_NOTABLE = 20;

/** A sample, and what is known of its steps. */
export interface Annotated {
  sample: Sample;
  /** The findings that lead into it, the gravest first. */
  located: Located[];
  /** The steps of the calls that its failed assertions are about. */
  suspects: number[];
  origins: Map<number, CallOrigins>;
  /** How its calls differ from those of the sample beside it. */
  changes?: { step: number; cause: Cause }[];
  /** Where the first difference is: at a step, or at the reply that is compared. */
  first?: number | "answer";
  /** The reply that is compared with the other side's: that of a turn, or else the last. */
  answer?: { turn?: number; marked_text?: Markup };
}

/** The conversation in two parts: what led up to the step that matters, and all from there on. `room` is in bytes. */
export function transcript(annotated: Annotated, factsOf: FactsOf, room: number): [Content, Content] {
  const entries = entriesOf(annotated.sample);
  const marks = marksOf(entries, annotated);
  const where = (holds: (marks: Marks, entry: Entry) => unknown) =>
    entries.flatMap((entry, i) => holds(marks[i], entry) ? i : []);
  const writes = ({ step }: Entry) => step.type === "tool" && harmOf(step.name ?? "", factsOf) !== "none";

  const judged = where(({ findings, is_suspect }) => findings.length > 0 || is_suspect);
  const opening = where(({ is_first }) => is_first)[0] ?? judged[0] ?? 0;
  const { said, seen } = contextOf(entries, opening);
  if (seen >= 0) marks[seen].is_last_seen = true;
  const focus = [opening, ...judged, said, seen, entries.length - 1].filter((i) => entries[i]);
  const notable = where(({ causes }, entry) => causes.some(isMarked) || writes(entry)).filter((i) => i > opening)
    .slice(0, MAX_NOTABLE);

  const held = new Map<number, Markup>();
  const hold = (i: number, characters: number): void => {
    if (!entries[i] || held.has(i)) return;
    held.set(i, entryView(entries[i], marks[i], factsOf, characters));
    room -= held.get(i)!.text.length;
  };
  for (const i of focus) hold(i, room > 0 ? MAX_TEXT_CHARACTERS : OTHER_TEXT_CHARACTERS);
  for (const i of where(({ id }) => id)) hold(i, OTHER_TEXT_CHARACTERS);
  for (const i of outwards([...notable, 0], focus, entries.length)) {
    if (room <= 0 || held.size >= MAX_HELD_STEPS) break;
    hold(i, OTHER_TEXT_CHARACTERS);
  }

  const inView = new Set([...focus, ...notable]);
  const isFolded = (i: number) => entries.length > IN_VIEW && !inView.has(i) && (i < opening || i >= opening + IN_VIEW);
  const stretchView = (stretch: number[]): Content => {
    const amount = stretch.filter((i) => writes(entries[i])).length;
    const size = count(stretch.length, "step") + (amount > 0 ? `, of which ${amount} may write` : "");
    if (!held.has(stretch[0])) return h`<p class="skipped">Left out: ${size}</p>`;
    const views = stretch.map((i) => held.get(i));
    return isFolded(stretch[0]) ? h`<details class="fold"><summary>${size}</summary>${views}</details>` : views;
  };
  const stretches = stretchesOf(entries.length, (i) => `${i < opening} ${held.has(i) && (isFolded(i) || "in view")}`);
  return [
    stretches.filter(([start]) => start < opening).map(stretchView),
    stretches.filter(([start]) => start >= opening).map(stretchView),
  ];
}

function marksOf(entries: Entry[], annotated: Annotated): Marks[] {
  const { located, suspects, origins, changes = [], first, answer = {} } = annotated;
  const marks = entries.map(({ index = -1 }): Marks => (
    { causes: [], findings: [], origins: origins.get(index), is_suspect: suspects.includes(index) }
  ));
  const byStep = new Map(entries.map(({ index }, i) => [index, marks[i]]));
  for (const { step, cause } of changes) byStep.get(step)?.causes.push(cause);
  for (const { finding, place } of located) {
    const own = place.step === undefined ? undefined : byStep.get(place.step);
    if (!own) continue;
    own.id = addressOf(place);
    // A warning on drift would only say again what the call's own marks do.
    if (decides(finding) || finding.step !== undefined) own.findings.push(finding);
  }
  const { turn, marked_text } = answer;
  const reply = entries.findLastIndex(({ answers }) => answers !== undefined && answers === (turn ?? answers));
  if (reply >= 0) marks[reply].marked_text = marked_text;
  if (first === undefined || entries.length === 0) return marks;
  // A side that made no such call has the difference at whatever it did instead, or at its end.
  marks.at(first === "answer" ? reply : entries.findIndex(({ index = -1 }) => index >= first))!.is_first = true;
  return marks;
}

/** The user's last message before an entry, and the last call that had finished by then. Each is -1 if there is none. */
function contextOf(entries: Entry[], at: number): { said: number; seen: number } {
  const earlier = entries.slice(0, at).map(({ step }) => step);
  const together = entries[at]?.step.turn;
  return {
    said: earlier.findLastIndex(({ type }) => type === "user"),
    seen: earlier.findLastIndex(({ type, turn }) => type === "tool" && (turn === undefined || turn !== together)),
  };
}

/** `first`, and then the places ever further from the centres. Some repeat or lie outside the list. */
function* outwards(first: number[], centres: number[], length: number): Generator<number> {
  yield* first;
  for (let distance = 1; distance < length; distance++) {
    for (const centre of centres) yield* [centre - distance, centre + distance];
  }
}

/** The numbers below `length`, in runs of the same kind. */
function stretchesOf(length: number, kindOf: (i: number) => string): number[][] {
  const stretches: number[][] = [];
  for (let i = 0; i < length; i++) {
    if (i > 0 && kindOf(i) === kindOf(i - 1)) stretches.at(-1)!.push(i);
    else stretches.push([i]);
  }
  return stretches;
}
