// The samples of a case: two side by side, and each of the others to open.
import type { RunWithEvidence } from "../../../base/model/run.ts";
import type { Sample } from "../../../base/model/sample.ts";
import { count } from "../../../base/model/text.ts";
import { originsByStep } from "../../../change/origins_by_step.ts";
import type { FactsOf } from "../../../change/tool_facts.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import type { Side, Sides } from "../../sides.ts";
import { someOf } from "../../wording.ts";
import { inputView } from "../text.ts";
import { addressOf } from "./address.ts";
import { areAlike, type Comparison, type Pair, userMessages } from "./comparison.ts";
import { type Located, suspectCalls } from "./locate.ts";
import { failures, sampleEnding, sampleTitle } from "./sample_view.ts";
import { type Annotated, transcript } from "./transcript.ts";

/** Of each side, beside those that a finding leads to. */
const MAX_LISTED_SAMPLES = 40;

const NAMES = { baseline: "Baseline", candidate: "Candidate" };
const SIDES = ["baseline", "candidate"] as const;

/** One form of one case, with the findings that lead into it. */
export interface Form {
  case_id: string;
  form?: number;
  sides: Sides;
  located: Located[];
  runs: Record<keyof Sides, RunWithEvidence>;
  factsOf: FactsOf;
}

/** The two samples in columns that line up at the first difference. Two that are alike share one. */
export function pairView(form: Form, pair: Pair<Sample>, comparison: Comparison, room: number): Markup {
  const { baseline, candidate } = pair;
  const isShared = baseline && candidate && areAlike(baseline, candidate) && !locatedIn(form, "baseline", baseline)[0];
  const shown = SIDES.filter((side) => pair[side] && !(isShared && side === "baseline"));
  const columns = shown.map((side) => {
    const sample = pair[side]!;
    const title = sampleTitle(isShared ? "Both sides" : NAMES[side], sample, form.sides[side]);
    const [leadUp, rest] = conversation(form, side, sample, room / shown.length, comparison[side]);
    return h`<div class="column ${side}" id="${sampleAddress(form, side, sample)}" tabindex="-1">\
<div><div class="line">${title}</div>${failures(sample, form.sides[side].assertions)}</div>\
<div>${leadUp}</div><div>${rest}</div></div>`;
  });
  return h`<div class="columns">${columns}</div>`;
}

/** The samples that are not in `pair`, each side under its own column. */
export function otherSamples(form: Form, pair: Pair<Sample>, room: number): Content {
  const lists = SIDES.map((side) => sampleList(form, side, pair[side], room / 2));
  if (!lists.some(Boolean)) return false;
  const heading = form.form
    ? [h`<h3>Another form of the case</h3>`, inputView(form.sides.candidate)]
    : h`<h3>Other samples</h3>`;
  return h`${heading}<div class="columns others">${
    SIDES.map((side, i) => form.sides[side].samples.length > 0 && h`<div class="${side}">${lists[i]}</div>`)
  }</div>`;
}

/**
 * A fold for each sample, but one line for all that are like the one `shown`. Those that a finding leads to are always
 * there, and where there are too many others, the failures.
 */
function sampleList(form: Form, side: keyof Sides, shown: Sample | undefined, room: number): Content {
  const folds: Markup[] = [];
  const alike: string[] = [];
  let left = 0;
  const others = form.sides[side].samples.filter((sample) => sample !== shown);
  if (others.length > MAX_LISTED_SAMPLES) others.sort((a, b) => Number(a.passed ?? 0) - Number(b.passed ?? 0));
  for (const sample of others) {
    const isNeeded = locatedIn(form, side, sample).length > 0;
    if (!isNeeded && shown && areAlike(shown, sample)) alike.push(String(sample.repeat + 1));
    else if (!isNeeded && (room <= 0 || folds.length >= MAX_LISTED_SAMPLES)) left++;
    else {
      folds.push(sampleFold(form, side, sample, room / 2));
      room -= folds.at(-1)!.text.length;
    }
  }
  return folds.length + alike.length + left > 0 && [
    folds,
    alike.length > 0 &&
    h`<p class="aside">${NAMES[side]}, ${alike.length > 1 ? "samples" : "sample"} ${someOf(alike, 10, String)}: \
the same as sample ${shown!.repeat + 1}.</p>`,
    left > 0 && h`<p class="skipped">Left out: ${count(left, `more ${side} sample`)}</p>`,
  ];
}

function sampleFold(form: Form, side: keyof Sides, sample: Sample, room: number): Markup {
  const own = form.sides[side];
  return h`<details class="sample" id="${sampleAddress(form, side, sample)}"><summary class="line">${
    sampleTitle(NAMES[side], sample, own)
  }</summary>${failures(sample, own.assertions)}${conversation(form, side, sample, room)}</details>`;
}

function conversation(
  form: Form,
  side: keyof Sides,
  sample: Sample,
  room: number,
  compared?: Comparison["candidate"],
): [Content, Content] {
  const { sides, runs, factsOf } = form;
  // A record of a population has an input of its own.
  const input = sample.record?.input;
  const evidence: Side = input === undefined ? sides[side] : { ...sides[side], input };
  const annotated: Annotated = {
    sample,
    located: locatedIn(form, side, sample),
    suspects: suspectCalls(sample, evidence.assertions),
    origins: originsByStep(sample, evidence, runs[side]),
    ...compared,
  };
  const [leadUp, rest] = transcript(annotated, factsOf, room);
  const isTraceExpected = SIDES.some((side) => sides[side].samples.some(({ trace }) => trace?.length));
  return [
    [userMessages(sample) === 0 && inputView({ input }), leadUp],
    [rest, sampleEnding(sample, sides[side], isTraceExpected)],
  ];
}

function locatedIn({ located }: Form, side: keyof Sides, { repeat }: Sample): Located[] {
  return located.filter(({ place }) => place.side === side && place.sample === repeat);
}

function sampleAddress({ case_id, form }: Form, side: keyof Sides, { repeat }: Sample): string {
  return addressOf({ case_id, form, side, sample: repeat });
}
