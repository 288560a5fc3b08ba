// What opening a case shows: why it is there, then what happened, then the rest.
import { asText } from "../../../base/model/json.ts";
import { clip, count, shellWord } from "../../../base/model/text.ts";
import { toolFacts } from "../../../change/tool_facts.ts";
import type { CaseChange } from "../../../change/types.ts";
import { describeScore } from "../../evidence.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import { type Side, type Sides, sidesReader } from "../../sides.ts";
import type { Review } from "../../types.ts";
import * as say from "../../wording.ts";
import { sideBySide } from "../page.ts";
import { inputText, inputView, markedSides, message, textView } from "../text.ts";
import { assertionsView } from "./assertions.ts";
import { causeView } from "./causes.ts";
import { choosePair, compare, userMessages } from "./comparison.ts";
import { findingLine } from "./findings.ts";
import { decides, type Lead } from "./leads.ts";
import { locate, type Located } from "./locate.ts";
import { type Form, otherSamples, pairView } from "./samples.ts";
import { showCommand } from "./show_command.ts";

const MAX_FINDINGS_OF_A_CASE = 200;
const FINDINGS_IN_VIEW = 3;
const MAX_REMARKS = 40;

const EVIDENCE = {
  prohibition: "A prohibition fails for the first time, or more often beyond chance.",
  significant: "Its pass rate fell beyond chance.",
  confirmed: "Further samples confirmed the fall.",
  flip: "What always passed now never does.",
};

export interface CaseDetail {
  body: Markup;
  /** Where each of its findings is. */
  located: Located[];
  /** About how many characters of the runs it took to write. */
  read: number;
}

/** Writes a case in about `room` bytes. What its findings lead to is there even if that takes more. */
export function caseWriter(review: Review): (one: CaseChange, leads: Lead[], room: number) => CaseDetail {
  const { runs, decision: { change } } = review;
  const factsOf = runs && toolFacts(runs.baseline.header, runs.candidate.header);
  const drifts = Map.groupBy(change.drifts, ({ case_id }) => case_id);
  const violations = Map.groupBy(change.violations, ({ case_id }) => case_id);

  return (one, leads, room) => {
    const sides = runs && sidesReader(runs)(one);
    const located = leads.slice(0, MAX_FINDINGS_OF_A_CASE).map((lead) => locate(lead, sides, factsOf));
    const [grave, mild] = [true, false].map((kind) => located.filter(({ finding }) => decides(finding) === kind));
    const toolUse = [
      ...violations.get(one.id)?.map(({ tool, message }) => `${tool}: ${message}`) ?? [],
      ...drifts.get(one.id)?.map((drift) => `${drift.tool}: ${say.describeDrift(drift)}`) ?? [],
    ];
    const why = findingList(grave, FINDINGS_IN_VIEW, "more finding");
    const rest = [
      findingList(mild, 0, "other finding"),
      leads.length > located.length &&
      h`<p class="skipped">Left out: ${count(leads.length - located.length, "finding")}</p>`,
      remarks(one, toolUse),
    ];
    if (!runs || !sides || !factsOf) {
      const body = h`${why}${rest}<p class="aside">A change document holds no inputs, outputs or traces.</p>`;
      return { body, located, read: 0 };
    }

    const byForm = Map.groupBy(located, ({ place }) => place.form);
    const form: Form = { case_id: one.id, sides, located: byForm.get(undefined) ?? [], runs, factsOf };
    const pair = choosePair(one, sides, located);
    // The records of a population answer different questions.
    const comparison = pair.baseline && pair.candidate && !change.candidate.population
      ? compare(pair.baseline, pair.candidate, sides, factsOf, Math.max(2000, Math.min(20_000, room / 4)))
      : {};
    const input = caseInput(sides);
    const isSpoken = userMessages(pair.candidate ?? pair.baseline ?? { case_id: one.id, repeat: 0 }) > 0;
    const otherForms = [...byForm].filter(([number]) => number).map(([number, located]) =>
      otherSamples({ ...form, form: number, sides: sidesReader(runs)(one, number), located }, {}, 0)
    );
    const body = h`${[
      comparison.cause && h`<p class="cause">It ${causeView(comparison.cause, 1)}.</p>`,
      why,
      !isSpoken && input,
      pairView(form, pair, comparison, 2 * room / 3),
      otherSamples(form, pair, room / 3),
      otherForms,
      isSpoken && input && h`<details><summary class="heading">Input</summary>${input}</details>`,
      assertionsView(sides),
      rest,
      commands(form),
    ]}`;
    return { body, located, read: sizeOf(sides.baseline) + sizeOf(sides.candidate) };
  };
}

function findingList(located: Located[], inView: number, noun: string): Content {
  const lines = located.map(({ finding, place }) => findingLine(finding, place));
  return [
    lines.slice(0, inView),
    lines.length > inView &&
    h`<details><summary class="heading">${count(lines.length - inView, noun)}</summary>${
      lines.slice(inView)
    }</details>`,
  ];
}

/** Once if both sides were asked the same, and else with what differs marked. */
function caseInput({ baseline, candidate }: Sides): Content {
  const [before, after] = [inputText(baseline), inputText(candidate)];
  if (before && after && before !== after) {
    return sideBySide(markedSides(before, after), ["Baseline input", "Candidate input"]);
  }
  const persona = (candidate.written ?? baseline.written)?.conversation?.user?.persona;
  return Boolean(before || after || persona) &&
    [inputView(after ? candidate : baseline), persona && message("persona of the simulated user", textView(persona))];
}

function remarks(one: CaseChange, toolUse: string[]): Content {
  const lines = [
    one.evidence && EVIDENCE[one.evidence],
    one.unconfirmed && "Sampling stopped before its status was settled.",
    one.redefined && `What it asks, or how it is graded, was edited.${one.old_form ? " The old form is shown." : ""}`,
    ...Object.entries(one.scores ?? {}).map(([name, score]) => `Score ${name}: ${describeScore(score)}.`),
    ...one.dropped.map((label) => `No longer checked: ${label}`),
    Object.entries(one.metadata).map(([key, value]) => `${key}=${asText(value)}`).join(", "),
    ...toolUse,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
  const shown = [...lines.slice(0, MAX_REMARKS), ...say.andMore(lines.length - MAX_REMARKS)];
  return lines.length > 0 && h`<details><summary class="heading">Evidence, scores, metadata and drift</summary>\
<ul class="bare">${shown.map((line) => h`<li>${clip(line, 400)}</li>\n`)}</ul></details>`;
}

function commands({ sides, runs }: Form): Content {
  const lines = (["candidate", "baseline"] as const).flatMap((side) => {
    const { stored_id, redacted } = sides[side];
    if (stored_id === undefined || redacted) return [];
    return h`<p class="aside">All of the ${side}'s: ${showCommand(runs[side].header.id, shellWord(stored_id))}</p>`;
  });
  return h`<div class="commands">${lines}</div>`;
}

function sizeOf({ samples }: Side): number {
  return samples.reduce((sum, { output = "", trace = [] }) => sum + output.length + 500 * trace.length, 0);
}
