import { InputError } from "../../base/model/errors.ts";
import type { RunWithEvidence } from "../../base/model/run.ts";
import { clip, compareText, count } from "../../base/model/text.ts";
import { h, type Markup } from "../markup.ts";
import type { Review } from "../types.ts";
import { inputText } from "./text.ts";
import { cut, page, sideBySide } from "./page.ts";

const MAX_BLIND_CASES = 1000;
const MAX_PAGE_BYTES = 8_000_000;
const MAX_OUTPUT_CHARACTERS = 20_000;

/** The role that a run had in the comparison. */
export type SideName = "baseline" | "candidate";

/** Which side was shown as A and which as B in each case of a blind review. */
export interface BlindKey {
  format: 1;
  /** Also in the preferences that the page saves. */
  review: string;
  runs: Record<SideName, { run_id: string; target: string }>;
  cases: { id: string; a: SideName; b: SideName }[];
}

/**
 * A page of inputs and outputs alone: verdicts, traces, labels and counts could all give a side away. `coin` is tossed
 * for each case. `id` ties the page to its key, and must say nothing of the runs.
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
  const comparable = answered
    .filter((one) => one.output_changed)
    .sort((a, b) => compareText(a.id, b.id));
  const cases: BlindKey["cases"] = [];
  const cards: Markup[] = [];
  let room = MAX_PAGE_BYTES;
  for (const one of comparable.slice(0, MAX_BLIND_CASES)) {
    if (room < 0) break;
    const [a, b]: SideName[] = coin() ? ["baseline", "candidate"] : ["candidate", "baseline"];
    cases.push({ id: one.id, a, b });
    cards.push(card(one.id, cards.length, [runs[a], runs[b]]));
    room -= cards.at(-1)!.bytes;
  }
  const header = h`<h1>Blind review: ${change.project}</h1>
<p>A and B are shuffled for each case. Choose the better answer, then save your choices.</p>
<p class="aside">Left out: ${count(change.cases.length - comparable.length, "case")} without two different answers to \
compare${comparable.length > cards.length && `, and ${comparable.length - cards.length} more for length`}.</p>`;
  const body = h`<form data-review="${id}">${cards}</form>
<p class="line"><button id="save">Save preferences</button><span id="progress" class="aside" role="status"></span></p>`;
  const run = (side: SideName) => ({ run_id: change[side].run_id, target: change[side].target });
  return {
    page: page("Blind review · driftgate", header, [{ id: "cases", title: "Cases", body }], SCRIPT),
    key: { format: 1, review: id, runs: { baseline: run("baseline"), candidate: run("candidate") }, cases },
  };
}

function card(id: string, index: number, runs: RunWithEvidence[]): Markup {
  const sides = runs.map((run) => run.evidence(id));
  const input = inputText(sides[0]);
  const outputs = sides.map(({ samples }) => samples.find((sample) => sample.error === undefined)?.output ?? "");
  const choices = Object.entries({ a: "A is better", b: "B is better", tie: "No preference" })
    .map(([value, text]) => h`<label><input type="radio" name="case-${index}" value="${value}"> ${text}</label>`);
  return h`<article class="card pad"><b>${clip(id, 120)}</b>${input && h`<p class="text">${cut(input, 3000)}</p>`}${
    sideBySide(outputs.map((output) => cut(output, MAX_OUTPUT_CHARACTERS)), ["A", "B"])
  }<fieldset data-id="${JSON.stringify(id)}" aria-label="Preference">${choices}</fieldset></article>\n`;
}

const SCRIPT = `
const form = document.querySelector("form");
const { review } = form.dataset;
const groups = [...form.querySelectorAll("fieldset")];
const choices = () => groups.map((group) => group.querySelector(":checked")?.value);

function showProgress() {
  document.getElementById("progress").textContent = choices().filter(Boolean).length + " of " + groups.length + " chosen";
}

form.onchange = () => {
  showProgress();
  localStorage.setItem(review, JSON.stringify(choices()));
};
document.getElementById("save").onclick = () => {
  const preferences = choices().flatMap((choice, i) => choice ? [{ id: JSON.parse(groups[i].dataset.id), choice }] : []);
  const file = new Blob([JSON.stringify({ format: 1, review, preferences }, null, 2)], { type: "application/json" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "preferences.json" }).click();
};
JSON.parse(localStorage.getItem(review))?.forEach((choice, i) => {
  if (choice) groups[i].querySelector("[value=" + choice + "]").checked = true;
});
showProgress();
`;
