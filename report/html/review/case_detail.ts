// What opening a case shows: why it is there, then what happened, then the rest.
import { asText } from "../../../base/model/json.ts";
import { clip, count, shellWord } from "../../../base/model/text.ts";
import type { Cause } from "../../../change/call_differences.ts";
import { toolFacts } from "../../../change/tool_facts.ts";
import type { CaseChange } from "../../../change/types.ts";
import { describeScore } from "../../evidence.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import { type Side, type Sides, sidesReader } from "../../sides.ts";
import type { Review } from "../../types.ts";
import * as say from "../../wording.ts";
import { leftOut, sideBySide } from "../page.ts";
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
/** The characters of an input or an answer, by how much room the case has. */
const [LEAST_HELD, MOST_HELD] = [2000, 20_000];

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
export function caseWriter(
  { runs, decision: { change } }: Review,
): (one: CaseChange, leads: Lead[], room: number) => CaseDetail {
  const source = runs && { runs, factsOf: toolFacts(runs.baseline.header, runs.candidate.header) };
  const drifts = Map.groupBy(change.drifts, ({ case_id }) => case_id);
  const violations = Map.groupBy(change.violations, ({ case_id }) => case_id);

  return (one, leads, room) => {
    const form = source && { ...source, case_id: one.id, sides: sidesReader(source.runs)(one) };
    const located = leads.slice(0, MAX_FINDINGS_OF_A_CASE).map((lead) => locate(lead, form));
    const [grave, mild] = [true, false].map((kind) => located.filter(({ finding }) => decides(finding) === kind));
    const { cause, view } = form
      ? whatHappened(one, { ...form, located }, !change.candidate.population, room)
      : { view: h`<p class="aside">A change document holds no inputs, outputs or traces.</p>` };
    const toolUse = [
      ...violations.get(one.id)?.map(({ tool, message }) => `${tool}: ${message}`) ?? [],
      ...drifts.get(one.id)?.map((drift) => `${drift.tool}: ${say.describeDrift(drift)}`) ?? [],
    ];
    const body = h`${[
      cause && h`<p class="cause">It ${causeView(cause, 1)}.</p>`,
      findingList(grave, FINDINGS_IN_VIEW, "more finding"),
      view,
      findingList(mild, 0, "other finding"),
      leftOut(leads, MAX_FINDINGS_OF_A_CASE, "finding"),
      remarks(one, toolUse),
      form && commands(form),
    ]}`;
    return { body, located, read: form ? sizeOf(form.sides.baseline) + sizeOf(form.sides.candidate) : 0 };
  };
}

/** The input, the samples and the assertions. Samples of a population answer different questions, so are not `paired`. */
function whatHappened(one: CaseChange, whole: Form, paired: boolean, room: number): { cause?: Cause; view: Content } {
  const { sides, runs, factsOf } = whole;
  const byForm = Map.groupBy(whole.located, ({ place }) => place.form ?? 0);
  // Where the change rewords a case, its reviewer must see what is asked from now on.
  if (one.redefined) byForm.getOrInsert(1, []);
  const form = { ...whole, located: byForm.get(0) ?? [] };
  const otherForms = [...byForm].filter(([number]) => number > 0)
    .map(([number, located]): Form => ({ ...whole, form: number, sides: sidesReader(runs)(one, number), located }));

  const held = Math.max(LEAST_HELD, Math.min(MOST_HELD, room / 4));
  const pair = choosePair(one, sides, form.located);
  const { baseline, candidate } = pair;
  const comparison = paired && baseline && candidate ? compare(baseline, candidate, sides, factsOf, held) : {};
  const input = caseInput(sides, held);
  // A conversation has the user's words in their places.
  const isSpoken = [baseline, candidate].some((sample) => sample && userMessages(sample) > 0);
  const view = [
    one.old_form && h`<p class="aside">The change edits this case. Its result is that of the old form, shown here.</p>`,
    !isSpoken && input,
    pairView(form, pair, comparison, 2 * room / 3),
    otherSamples(form, pair, room / 3),
    otherForms.map((other) => otherSamples(other, {}, room / 3)),
    isSpoken && input && h`<details><summary class="heading">Input</summary>${input}</details>`,
    assertionsView(sides),
  ];
  return { cause: comparison.cause, view };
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
function caseInput({ baseline, candidate }: Sides, held: number): Content {
  const [before, after] = [inputText(baseline), inputText(candidate)];
  if (before && after && before !== after) {
    return sideBySide(markedSides(before, after, held), ["Baseline input", "Candidate input"]);
  }
  const persona = (candidate.written ?? baseline.written)?.conversation?.user?.persona;
  return Boolean(before || after || persona) &&
    [
      inputView(after ? candidate : baseline, held),
      persona && message("persona of the simulated user", textView(persona)),
    ];
}

function remarks(one: CaseChange, toolUse: string[]): Content {
  const lines = [
    one.evidence && EVIDENCE[one.evidence],
    one.unconfirmed && "Sampling stopped before its status was settled.",
    one.redefined && "What it asks, or how it is graded, was edited.",
    ...Object.entries(one.scores ?? {}).map(([name, score]) => `Score ${name}: ${describeScore(score)}.`),
    ...one.dropped.map((label) => `No longer checked: ${label}`),
    Object.entries(one.metadata).map(([key, value]) => `${key}=${asText(value)}`).join(", "),
    ...toolUse,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
  const shown = [...lines.slice(0, MAX_REMARKS), ...say.andMore(lines.length - MAX_REMARKS)];
  return lines.length > 0 && h`<details><summary class="heading">Evidence, scores, metadata and drift</summary>\
<ul class="bare">${shown.map((line) => h`<li>${clip(line, 400)}</li>\n`)}</ul></details>`;
}

function commands({ sides, runs }: Pick<Form, "sides" | "runs">): Content {
  const lines = (["candidate", "baseline"] as const).flatMap((side) => {
    const { stored_id, redacted } = sides[side];
    if (stored_id === undefined || redacted) return [];
    const { file, header } = runs[side];
    return h`<p class="aside">All of the ${side}'s: ${showCommand(file ?? header.id, shellWord(stored_id))}</p>`;
  });
  return h`<div class="commands">${lines}</div>`;
}

function sizeOf({ samples }: Side): number {
  return samples.reduce((sum, { output = "", trace = [] }) => sum + output.length + 500 * trace.length, 0);
}
