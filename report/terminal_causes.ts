// Why cases regressed, as the terminal says it.
import { asText } from "../base/model/json.ts";
import { clip, count, printable } from "../base/model/text.ts";
import type { CaseChange } from "../change/types.ts";
import { describeCause, explainRegressions, type Explanation, groupByCause } from "./causes.ts";
import { answerIn, decisiveTurn } from "./decisive_turn.ts";
import type { Paint } from "./paint.ts";
import { gravestFirst, isCritical } from "./ranking.ts";
import { representativeSamples } from "./representative_samples.ts";
import { type SharedCause, sharedCauses } from "./shared_causes.ts";
import { type Sides, sidesReader } from "./sides.ts";
import type { Review } from "./types.ts";
import { abridge, wordDiff } from "./word_diff.ts";
import { andMore, someOf } from "./wording.ts";

const SHOWN = 3;

/** For a CI log: a line for each way in which calls changed. */
export function sharedCauseLines(whole: Review, shown: Review): string[] {
  const all = sharedCauses(whole, shown);
  return [...all.slice(0, SHOWN).map(causeLine), ...andMore(all.length - SHOWN, "cause")].map(printable);
}

/** A line for each way in which calls changed, and a word diff of each case whose calls did not. The gravest is first. */
export function causeLines(review: Review, paint: Paint): string[] {
  const regressed = gravestFirst(review.decision.change.cases.filter(({ status }) => status === "regressed"));
  if (!review.runs || regressed.length === 0) return [];
  const groups = groupByCause(explainRegressions(review)).filter(({ cause }) => cause.kind !== "answer");
  const groupOf = new Map(groups.flatMap((group) => group.cases.map(({ case_id }) => [case_id, group])));
  const shown = [...Map.groupBy(regressed, (one) => groupOf.get(one.id) ?? one).values()]
    .sort((a, b) => Number(isCritical(b[0])) - Number(isCritical(a[0])) || b.length - a.length)
    .slice(0, SHOWN);

  const sidesOf = sidesReader(review.runs);
  const lines = shown.flatMap((cases) => {
    const [first] = cases;
    const group = groupOf.get(first.id);
    const { failure, before, after } = evidenceOf(first, sidesOf(first));
    if (!group) return [printable(named(first.id, failure)), ...diffLines(before, after, paint)];
    const line = causeLine({ cause: group.cause, names: cases.map(({ id }) => id) });
    // A changed call need not be what broke the prohibition.
    const breach = isCritical(first) && failure ? [`  ${cases.length > 1 ? named(first.id, failure) : failure}`] : [];
    if (cases.length > 1) return [line, ...breach].map(printable);
    const [only] = group.cases;
    return [line + context(only), ...withoutTheCall(only, sidesOf(first)), ...breach].map(printable);
  });
  return [...lines, ...andMore(regressed.length - shown.flat().length, "case")];
}

function causeLine({ cause, names }: SharedCause): string {
  const words = describeCause(cause, names.length, (name) => clip(name, 60)).join("");
  if (names.length === 1) return named(names[0], words);
  return `${count(names.length, "case")} ${words}: ${someOf(names, SHOWN, (name) => clip(name, 30))}`;
}

function named(id: string, words: string | undefined): string {
  return clip(id, 60) + (words ? `: ${words}` : "");
}

function context({ user_said }: Explanation): string {
  return user_said ? `, after the user said "${clip(user_said, 70)}"` : "";
}

/** Where a reply took the place of a call: what the call used to give, and what is said without it. */
function withoutTheCall(explanation: Explanation, { baseline, candidate }: Sides): string[] {
  const { cause, baseline_sample, baseline_step, candidate_sample, candidate_step } = explanation;
  if (cause.kind !== "removed" && cause.kind !== "fewer") return [];
  const result = baseline.samples.find(({ repeat }) => repeat === baseline_sample)?.trace?.[baseline_step]?.output;
  const sample = candidate.samples.find(({ repeat }) => repeat === candidate_sample);
  const reply = sample?.trace?.[candidate_step] ?? { type: "final", output: sample?.output };
  if (result === undefined || reply.type === "tool" || !reply.output) return [];
  return [`  that gave ${clip(asText(result), 60)}; without it, it says "${clip(asText(reply.output), 120)}"`];
}

/** The two answers of a regressed case, and the message of its worst new failure. */
function evidenceOf(
  one: CaseChange,
  { baseline, candidate }: Sides,
): { failure?: string; before?: string; after?: string } {
  const [before, after] = representativeSamples(one, baseline.samples, candidate.samples);
  const failedBefore = new Set(before?.checks?.filter(({ passed }) => !passed).map(({ id }) => id));
  const failures = (after?.checks ?? []).filter(({ passed }) => !passed).map(({ id, message }) => {
    const { label = "", prohibition } = candidate.assertions.find((assertion) => assertion.id === id) ?? {};
    return { text: message ?? `fails ${label}`, weight: 2 * Number(!failedBefore.has(id)) + Number(!!prohibition) };
  });
  const [worst] = failures.sort((a, b) => b.weight - a.weight);
  const turn = before && after && decisiveTurn(before, after, candidate.assertions);
  const [was, is] = [before, after].map((sample) => sample && answerIn(sample, turn));
  return { failure: worst && clip(worst.text, 120), before: was, after: is };
}

function diffLines(before: string | undefined, after: string | undefined, paint: Paint): string[] {
  if (before === undefined || after === undefined) return [];
  if (before === after) return [paint("dim", "  same output")];
  let line = "  ";
  let room = 100;
  for (const { kind, text } of abridge(wordDiff(before, after), 24, 48)) {
    if (room <= 0) return [`${line}…`];
    const flat = text.replace(/\s+/g, " ");
    room -= kind === "removed" ? 0 : flat.length + 8;
    if (kind === "same") line += printable(flat);
    else line += kind === "added" ? paint("green", `{+${flat}+}`) : paint("red", `[-${flat}-]`);
  }
  return [line];
}
