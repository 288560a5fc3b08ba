import { InputError } from "../../base/model/errors.ts";
import { clip, compareText, count } from "../../base/model/text.ts";
import type { BlindKey, SideName } from "../../change/preferences.ts";
import { sliceCases } from "../../change/slices.ts";
import type { Change } from "../../change/types.ts";
import { type BlindPair, blindPair } from "../blind_pairs.ts";
import type { Utterance } from "../dialogue.ts";
import { type Content, h, type Markup } from "../markup.ts";
import type { Review } from "../types.ts";
import { BLIND_SCRIPT } from "./blind_script.ts";
import { page } from "./page.ts";
import { absent, inputView, message, textView } from "./text.ts";

const MAX_BLIND_CASES = 1000;
const MAX_PAGE_BYTES = 8_000_000;
/** The characters of one message that the page holds, and that are in view: an answer is judged whole. */
const HELD = 20_000;
const IN_VIEW = 4000;

const CHOICES = { a: "A is better", b: "B is better", tie: "No preference" };

const STYLES = `
html { scroll-padding-bottom: 130px }
article h3 { margin-top: 0 }
article .pair { margin-top: 10px }
article .pair > div { padding: 8px 10px; border: 1px solid var(--line); border-radius: 8px }
article h4 { margin: 0 }
.choices { display: flex; flex-wrap: wrap; gap: 8px; min-width: 0; margin: 12px 0 0; padding: 0; border: 0 }
.choices label { flex: 1 1 140px; padding: 10px 12px; border: 1px solid var(--line); border-radius: 8px }
.choices label:has(:checked) { border-color: var(--info); background: color-mix(in srgb, var(--info) 10%, var(--card)) }
.choices input:focus-visible { outline-offset: 2px }
.saving { position: sticky; bottom: 0; align-items: center }
.saving button { min-height: 44px }
#not-kept { flex-basis: 100%; margin: 0; color: var(--bad) }
`;

/**
 * A page of questions and answers alone: verdicts, tool calls, labels and counts could all give a side away. `coin` is
 * tossed for each case. `id` ties the page to its key, and must say nothing of the runs.
 */
export function renderBlindReview(
  { decision: { change }, runs }: Review,
  id: string,
  coin: () => boolean,
): { page: string; key: BlindKey } {
  const answered = change.cases.filter((one) => one.baseline?.total && one.candidate?.total && !one.redefined);
  if (!runs || answered[0] && runs.baseline.evidence(answered[0].id).samples.length === 0) {
    throw new InputError({
      message: "Cannot write a blind review: a change document or a redacted run holds no outputs",
      help: 'compare two full runs with "driftgate report A B --blind"',
    });
  }
  const cases: BlindKey["cases"] = [];
  const cards: Markup[] = [];
  let [room, unread] = [MAX_PAGE_BYTES, 0];
  for (const one of answered.toSorted((a, b) => compareText(a.id, b.id))) {
    if (room < 0 || cards.length === MAX_BLIND_CASES) {
      unread++;
      continue;
    }
    const [a, b]: SideName[] = coin() ? ["baseline", "candidate"] : ["candidate", "baseline"];
    const pair = blindPair([runs[a].evidence(one.id), runs[b].evidence(one.id)]);
    if (!pair) continue;
    cases.push({ id: one.id, a, b });
    cards.push(card(one.id, cards.length, pair));
    room -= cards.at(-1)!.bytes;
  }
  const leftOut = [
    [change.cases.length - cases.length - unread, "without two different answers to compare"] as const,
    [unread, "for length"] as const,
  ].flatMap(([amount, why]) => amount > 0 ? `${count(amount, "case")} ${why}` : []);
  const header = h`<h1>Blind review: ${change.project}</h1>
<p>A and B are shuffled for each case. Choose the better answer, then save your choices.</p>
${leftOut.length > 0 && h`<p class="aside">Left out: ${leftOut.join(", and ")}.</p>`}`;
  const sections = [{ id: "cases", title: "Cases", body: form(id, cards) }];
  return {
    page: page("Blind review · driftgate", header, sections, BLIND_SCRIPT, STYLES),
    key: keyOf(id, change, cases),
  };
}

function keyOf(review: string, change: Change, cases: BlindKey["cases"]): BlindKey {
  const run = (side: SideName) => ({ run_id: change[side].run_id, target: change[side].target });
  const shown = new Set(cases.map(({ id }) => id));
  const [, ...slices] = sliceCases(
    change.cases.filter(({ id }) => shown.has(id)),
    ({ metadata }) => metadata,
    change.slices.map(({ key }) => key),
  );
  return {
    format: 1,
    review,
    runs: { baseline: run("baseline"), candidate: run("candidate") },
    cases,
    slices: slices.map(({ id, members }) => ({ id, cases: members.map(({ id }) => id) })),
  };
}

function form(review: string, cards: Markup[]): Markup {
  // Without autocomplete="off", Firefox puts back on a reload what this tab last showed.
  return h`<form data-review="${review}" autocomplete="off">${cards}</form>
<div class="card pad line saving"><p id="not-kept" role="alert" hidden>This browser does not keep your choices. \
Save them before you close or reload the page.</p><button id="save">Save preferences</button>\
<button id="next">Next open case</button><span id="progress" class="aside" role="status"></span></div>`;
}

function card(id: string, index: number, { given, opening, sides }: BlindPair): Markup {
  const name = `case-${index}`;
  const isAsked = given.input !== undefined || Object.keys(given.variables ?? {}).length > 0 ||
    [opening, ...sides].flat().some(({ role }) => role === "user");
  const isOneAnswer = sides.every((side) => side.length === 1 && side[0].role === "assistant");
  const columns = sides.map((side, i) =>
    h`<div><h4>${"AB"[i]}</h4>${
      isOneAnswer ? h`<div class="text">${textView(side[0].text, HELD, IN_VIEW)}</div>` : messages(side)
    }</div>`
  );
  const choices = Object.entries(CHOICES)
    .map(([value, text]) => h`<label><input type="radio" name="${name}" value="${value}"> ${text}</label>`);
  return h`<article class="card pad"><h3>${clip(id, 120)}</h3>\
${isAsked ? [inputView(given), messages(opening)] : absent("The question was not recorded.")}\
<div class="pair">${columns}</div><fieldset class="choices" name="of-${name}" data-id="${JSON.stringify(id)}" \
aria-label="Preference in ${clip(id, 120)}">${choices}</fieldset></article>\n`;
}

function messages(dialogue: Utterance[]): Content {
  return dialogue.map(({ role, text }) => message(role, textView(text, HELD, IN_VIEW)));
}
