// The samples of a case: two side by side, and each of the others to open.
import type { RunWithEvidence } from "../../../base/model/run.ts";
import type { Sample } from "../../../base/model/sample.ts";
import { count } from "../../../base/model/text.ts";
import { originsByStep } from "../../../change/origins_by_step.ts";
import type { FactsOf } from "../../../change/tool_facts.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import type { Side, Sides } from "../../sides.ts";
import { inputView } from "../text.ts";
import { addressOf } from "./address.ts";
import { areAlike, type Comparison, type Pair, userMessages } from "./comparison.ts";
import type { Located } from "./locate.ts";
import { failures, sampleEnding, sampleTitle } from "./sample_view.ts";
import { transcript } from "./transcript.ts";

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

/** A fold for each sample that is not in `pair`. Those that a finding leads to are always there. */
export function otherSamples(form: Form, pair: Pair<Sample>, room: number): Content {
  const lists = SIDES.toReversed().map((side) => {
    const others = form.sides[side].samples.filter((sample) => sample !== pair[side]);
    const folds = others.flatMap((sample, i) => {
      if (!locatedIn(form, side, sample)[0] && (room <= 0 || i >= MAX_LISTED_SAMPLES)) return [];
      const fold = sampleFold(form, side, sample, room / 4);
      room -= fold.text.length;
      return fold;
    });
    const left = others.length - folds.length;
    return others.length > 0 &&
      h`<div class="${side}">${folds}${
        left > 0 && h`<p class="skipped">Left out: ${count(left, `more ${side} sample`)}</p>`
      }</div>`;
  });
  return lists.some(Boolean) &&
    h`<h3>${form.form ? "Another form of the case" : "Other samples"}</h3>${
      Boolean(form.form) && inputView(form.sides.candidate)
    }<div class="columns others">${lists.toReversed()}</div>`;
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
  const origins = originsByStep(sample, evidence, runs[side]);
  const [leadUp, rest] = transcript(
    { sample, located: locatedIn(form, side, sample), origins, ...compared },
    factsOf,
    room,
  );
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
