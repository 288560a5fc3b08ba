import { asText } from "../../base/model/json.ts";
import type { CaseEvidence } from "../../base/model/run.ts";
import type { Sample } from "../../base/model/sample.ts";
import { clip } from "../../base/model/text.ts";
import type { CaseChange, Drift, ViolationChange } from "../../change/types.ts";
import { describeScore } from "../evidence.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { representativeSamples } from "../representative_samples.ts";
import { duration } from "../usage.ts";
import * as say from "../wording.ts";
import { badge, cut, leftOut, sideBySide, sidesGrid } from "./page.ts";
import { markedSides } from "./text.ts";
import type { Side } from "../sides.ts";
import { traceView } from "./trace_view.ts";

const MAX_OUTPUT_CHARACTERS = 8000;
const MAX_LISTED = 40;

const EVIDENCE = {
  prohibition: "A prohibition fails for the first time, or more often beyond chance.",
  significant: "Its pass rate fell beyond chance.",
  confirmed: "Further samples confirmed the fall.",
  flip: "What always passed now never does.",
};

/** What opening a case shows. `sides` is absent when only a change document was judged. */
export function caseDetail(one: CaseChange, drifts: Drift[], violations: ViolationChange[], sides?: Side[]): Markup {
  const remarks = [
    one.evidence && EVIDENCE[one.evidence],
    one.unconfirmed && "Sampling stopped before its status was settled.",
    ...Object.entries(one.scores ?? {}).map(([name, score]) => `Score ${name}: ${describeScore(score)}.`),
    one.redefined && "Its input, variables or assertions differ between the runs.",
    ...one.dropped.map((label) => `No longer checked: ${clip(label, 200)}`),
  ].filter(Boolean);
  const calls = [
    ...violations.map(({ tool, message, is_new }) => [tool, `${is_new ? "new violation" : "violation"}: ${message}`]),
    ...drifts.map((drift) => [drift.tool, say.describeDrift(drift)]),
  ];
  const toolUse = calls.length > 0 && [
    h`<h3>Tool use</h3><ul class="bare">${
      calls.slice(0, MAX_LISTED).map(([tool, what]) => h`<li><code>${clip(tool, 120)}</code>: ${clip(what, 300)}</li>`)
    }</ul>`,
    leftOut(calls, MAX_LISTED, "difference"),
  ];
  const intro = remarks.length > 0 && h`<p class="aside">${cut(remarks.join(" "), 2000)}</p>`;
  if (!sides) return h`${intro}${toolUse}<p class="aside">A change document holds no inputs, outputs or traces.</p>`;
  const [before, after] = representativeSamples(one, sides[0].samples, sides[1].samples);
  return h`${[
    intro,
    input(sides),
    assertions(sides),
    outputs(before, after),
    repeats(sides),
    toolUse,
    traceView(before?.trace, after?.trace),
  ]}`;
}

/** A case's input and variables, as one text. */
export function inputText({ input, variables = {} }: CaseEvidence): string {
  const lines = Object.entries(variables).map(([name, value]) => `${name}: ${asText(value)}`);
  return [asText(input), ...lines].filter(Boolean).join("\n");
}

function input(sides: Side[]): Content {
  const [before, after] = sides.map(inputText);
  if (before && after && before !== after) return [h`<h3>Input</h3>`, sideBySide(markedSides(before, after, 3000))];
  return (before || after) && h`<h3>Input</h3><div class="text">${cut(after || before, 3000)}</div>`;
}

function assertions(sides: Side[]): Content {
  const labels = new Map(sides.flatMap((side) => side.assertions).map(({ id, label }) => [id, label]));
  if (labels.size === 0) return false;
  const checks = sides.map((side) =>
    Map.groupBy(side.samples.flatMap((sample) => sample.checks ?? []), ({ id }) => id)
  );
  const fails = (id: string) => Number(checks[1].get(id)?.some((check) => !check.passed) ?? true);
  const ids = [...labels.keys()].sort((a, b) => fails(b) - fails(a));
  const result = (id: string, side: number): Content => {
    const all = checks[side].get(id);
    if (!all) return sides[side].assertions.some((one) => one.id === id) ? "no result" : "not checked";
    const failed = all.filter((check) => !check.passed);
    const text = all.length > 1
      ? `${all.length - failed.length}/${all.length} passed`
      : failed[0]
      ? "failed"
      : "passed";
    const why = (failed[0] ?? all[0]).message;
    return [badge(failed[0] ? "bad" : "good", text), why && h` <span class="aside">${clip(why, 400)}</span>`];
  };
  const rows = ids.slice(0, MAX_LISTED)
    .map((id) => [h`<code>${clip(labels.get(id)!, 200)}</code>`, result(id, 0), result(id, 1)]);
  const steady = checks.every((side) => ids.every((id) => side.get(id)?.every((check) => check.passed)));
  return h`<details${!steady && " open"}><summary class="heading">Assertions <span class="aside">${
    steady && `${ids.length} passed on both sides`
  }</span></summary>${sidesGrid("Assertion", rows)}${leftOut(ids, MAX_LISTED, "assertion")}</details>`;
}

function outputs(before: Sample | undefined, after: Sample | undefined): Content {
  const graded = [before, after].every((sample) => sample?.output !== undefined && sample.error === undefined);
  if (graded && before!.output === after!.output) {
    return h`<h3>Output <span class="aside">the same on both sides</span></h3>\
<div class="text">${answer(after, MAX_OUTPUT_CHARACTERS)}</div>`;
  }
  const texts = graded
    ? markedSides(before!.output!, after!.output!, MAX_OUTPUT_CHARACTERS)
    : [before, after].map((sample) => answer(sample, MAX_OUTPUT_CHARACTERS));
  const titles = [before, after].map((sample, i) =>
    `${i ? "Candidate" : "Baseline"}${
      sample && (before?.repeat || after?.repeat) ? `, repeat ${sample.repeat + 1}` : ""
    }`
  );
  return [h`<h3>Output</h3>`, sideBySide(texts, titles)];
}

function answer(sample: Sample | undefined, width: number): Content {
  if (sample?.error !== undefined) return h`${badge("warn", "error")} ${cut(sample.error, width)}`;
  if (sample?.output) return cut(sample.output, width);
  return h`<span class="aside">${!sample ? "no sample" : sample.output === "" ? "empty" : "not recorded"}</span>`;
}

function repeats(sides: Side[]): Content {
  if (sides.every(({ samples }) => samples.length < 2)) return false;
  const line = (sample: Sample) => {
    const { repeat, passed, error, confirming, reused, latency_ms } = sample;
    const notes = [confirming && "confirming", reused && `from ${reused}`, latency_ms && duration(latency_ms)];
    return h`<details><summary>#${repeat + 1} ${
      error !== undefined ? badge("warn", "error") : passed ? badge("good", "passed") : badge("bad", "failed")
    } <span class="aside">${notes.filter(Boolean).join(", ")}</span></summary>${answer(sample, 1000)}</details>`;
  };
  return [
    h`<h3>Each repeat</h3>`,
    sideBySide(
      sides.map(({ samples }) => [samples.slice(0, MAX_LISTED).map(line), leftOut(samples, MAX_LISTED, "repeat")]),
    ),
  ];
}
