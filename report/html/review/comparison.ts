// Which two samples of a case are set side by side, and how they differ.
import { canonicalJson } from "../../../base/model/json.ts";
import type { Sample } from "../../../base/model/sample.ts";
import { callDifferences, type Cause } from "../../../change/call_differences.ts";
import { firstDifference } from "../../../change/first_difference.ts";
import type { FactsOf } from "../../../change/tool_facts.ts";
import type { CaseChange } from "../../../change/types.ts";
import { answerIn, decisiveTurn } from "../../decisive_turn.ts";
import { representativeSamples } from "../../representative_samples.ts";
import type { Sides } from "../../sides.ts";
import { markedSides } from "../text.ts";
import type { Located } from "./locate.ts";
import type { Annotated } from "./transcript.ts";

export type Pair<T> = Partial<Record<keyof Sides, T>>;

/** How each of two samples differs from the other, and the cause that comes first. */
export interface Comparison extends Pair<Pick<Annotated, "changes" | "first" | "answer">> {
  cause?: Cause;
}

/** A regression is shown by the samples that the terminal explains. Any other case follows its gravest finding. */
export function choosePair(one: CaseChange, sides: Sides, located: Located[]): Pair<Sample> {
  const [baseline, candidate] = representativeSamples(one, sides.baseline.samples, sides.candidate.samples);
  const { side, sample } = located.find(({ place }) => place.side && !place.form)?.place ?? {};
  const found = side && one.status !== "regressed" && sides[side].samples.find(({ repeat }) => repeat === sample);
  return { baseline, candidate, ...found && { [side]: found } };
}

/** `held` is the characters of each answer. */
export function compare(before: Sample, after: Sample, sides: Sides, factsOf: FactsOf, held: number): Comparison {
  const first = firstDifference(before, after, factsOf, sides.candidate.input);
  const differences = callDifferences(before, after, factsOf);
  const changes = (step: "baseline_step" | "candidate_step", lacks: Cause["kind"][]) =>
    differences.filter(({ cause }) => !lacks.includes(cause.kind)).map((one) => ({
      step: one[step],
      cause: one.cause,
    }));

  const turn = decisiveTurn(before, after, sides.candidate.assertions);
  const [was, is] = [answerIn(before, turn), answerIn(after, turn)];
  const isInAnswer = first?.cause.kind === "answer";
  // Two conversations that went different ways end on replies that have nothing to do with each other.
  const isComparable = was !== undefined && is !== undefined && (isInAnswer || !isConversation(after));
  const marked = isComparable ? markedSides(was, is, held) : [];
  return {
    cause: first?.cause,
    baseline: {
      changes: changes("baseline_step", ["added", "more"]),
      first: isInAnswer ? "answer" : first?.baseline_step,
      answer: { turn, marked_text: marked[0] },
    },
    candidate: {
      changes: changes("candidate_step", ["removed", "fewer"]),
      first: isInAnswer ? "answer" : first?.candidate_step,
      answer: { turn, marked_text: marked[1] },
    },
  };
}

/** Nothing that the page shows of them differs. */
export function areAlike(before: Sample, after: Sample): boolean {
  const shown = ({ passed, output, error, state, unknown, model, record, checks, trace, turns }: Sample) => [
    { passed, output, error, state, unknown, model, record, checks },
    trace?.map(({ usage: _, ...step }) => step),
    turns?.map(({ input, output }) => ({ input, output })),
  ];
  return before.output === after.output && canonicalJson(shown(before)) === canonicalJson(shown(after));
}

/** How many messages of the user's a sample holds itself. */
export function userMessages({ trace = [], turns = [] }: Sample): number {
  return Math.max(turns.length, trace.filter(({ type }) => type === "user").length);
}

function isConversation(sample: Sample): boolean {
  return userMessages(sample) > 1;
}
