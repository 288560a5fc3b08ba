import { callsIn, finishedBefore, isEcho, messagesIn, type RecordedCall } from "../base/model/calls.ts";
import { asText, type Json } from "../base/model/json.ts";
import type { Sample } from "../base/model/sample.ts";
import { callDifferences, type Difference } from "./call_differences.ts";
import { sameList } from "./sets.ts";
import { type FactsOf, hasSideEffects } from "./tool_facts.ts";

/** Where the candidate's behaviour left the baseline's, and what it had just been told. That much is private text. */
export interface FirstDifference extends Difference {
  /** The user's last message before it. */
  user_said?: string;
  /** The last call that had finished by then. */
  last_call?: Pick<RecordedCall, "tool" | "status" | "result" | "step">;
}

/** Where a tool's effect is not declared, a name like `get_order` or `orders.search` is taken for a read. */
const READING_NAME =
  /(?:^|[./:]|__)(?:[Gg]et|[Ll]ist|[Ss]earch|[Ff]ind|[Rr]ead|[Ll]ook_?up|[Ff]etch|[Vv]iew|[Cc]heck|calculate|think)(?![a-z])/;

/**
 * The first of the differences that matter most, so that a harmless extra read does not hide a new write. Two samples
 * that made the same calls differ at most in their answer. `input` is the case's.
 */
export function firstDifference(
  baseline: Sample,
  candidate: Sample,
  factsOf: FactsOf,
  input?: Json,
): FirstDifference | undefined {
  const differences = callDifferences(baseline, candidate, factsOf);
  const first = weightiest(differences, factsOf);
  const difference = first && first.cause.kind !== "reworded"
    ? asReplacement(first, differences, factsOf)
    : answerDifference(baseline, candidate) ?? first;
  return difference && { ...difference, ...toldBefore(difference.candidate_step, candidate, input) };
}

function weightiest(differences: Difference[], factsOf: FactsOf): Difference | undefined {
  return differences.toSorted((a, b) => weightOf(b, factsOf) - weightOf(a, factsOf))[0];
}

/** From the top: a new write, a write left out or a call that now fails, the same two of an unknown tool, a read. */
function weightOf({ cause }: Difference, factsOf: FactsOf): number {
  if (cause.kind === "answer" || cause.kind === "reworded") return 0;
  if (cause.kind === "status" && cause.status !== "ok") return 5;
  const harm = harmOf(cause.tool, factsOf);
  if (harm === "none") return cause.kind === "order" ? 1 : 2;
  const holdsBack = ["removed", "fewer", "late"].includes(cause.kind);
  return (harm === "known" ? 6 : 4) - Number(holdsBack);
}

/** Whether a call of a tool changes something: as declared, or else as far as its name tells. */
export function harmOf(tool: string, factsOf: FactsOf): "known" | "possible" | "none" {
  const { effect } = factsOf(tool);
  if (hasSideEffects(effect)) return "known";
  return effect === "read" || READING_NAME.test(tool) ? "none" : "possible";
}

/** A new call and one that was left out at the same place are one difference, unless only one of them is a read. */
function asReplacement(first: Difference, all: Difference[], factsOf: FactsOf): Difference {
  const toolOf = ({ cause }: Difference) => cause.kind === "answer" ? "" : cause.tool;
  const isRead = (one: Difference) => harmOf(toolOf(one), factsOf) === "none";
  const beside = all.filter((one) => one.gap !== undefined && one.gap === first.gap && isRead(one) === isRead(first));
  const [added, removed] = [["added", "more"], ["removed", "fewer"]]
    .map((kinds) => weightiest(beside.filter(({ cause }) => kinds.includes(cause.kind)), factsOf));
  if (!added || !removed) return first;
  return {
    cause: { kind: "replaced", tool: toolOf(added), instead_of: toolOf(removed) },
    baseline_step: removed.baseline_step,
    candidate_step: added.candidate_step,
  };
}

function answerDifference(baseline: Sample, candidate: Sample): Difference | undefined {
  if (baseline.output === undefined || candidate.output === undefined) return;
  const replies = ({ turns, output }: Sample) => turns?.map((turn) => turn.output ?? "") ?? [output!];
  if (sameList(replies(baseline), replies(candidate))) return;
  return { cause: { kind: "answer" }, baseline_step: answerStep(baseline), candidate_step: answerStep(candidate) };
}

/** The step at which a sample's answer was given, or the one past the end of a trace that does not hold it. */
export function answerStep({ trace = [], output }: Pick<Sample, "trace" | "output">): number {
  const last = trace.findLastIndex(({ type }, step) => type !== "user" && !isEcho(trace, step));
  const isAnswer = last >= 0 && trace[last].type !== "tool" && asText(trace[last].output) === output;
  return isAnswer ? last : trace.length;
}

function toldBefore(step: number, { trace = [] }: Sample, input?: Json): Omit<FirstDifference, keyof Difference> {
  const message = trace.slice(0, step).findLast(({ type }) => type === "user");
  const user_said = message ? asText(message.input) : messagesIn(input, "user").at(-1);
  const calls = callsIn(trace.slice(0, step + 1), input);
  const finished = calls.at(-1)?.step === step ? finishedBefore(calls).at(-1)! : calls.length;
  const last = calls[finished - 1];
  return {
    user_said,
    last_call: last && { tool: last.tool, status: last.status, result: last.result, step: last.step },
  };
}
