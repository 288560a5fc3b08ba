import {
  argumentsOf,
  callsIn,
  earlierTools,
  messagesIn,
  type RecordedCall,
  unknownFields,
} from "../base/model/calls.ts";
import { isObject } from "../base/model/json.ts";
import type { Outcome } from "../base/model/outcome.ts";
import type { CaseEvidence, Run, RunWithEvidence } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";
import { listArguments, type Novelty, noveltyAgainst, type Told } from "./call_arguments.ts";
import type { CasePair, CaseResults } from "./case_results.ts";
import { withoutUnread } from "./details.ts";
import type { FactsOf } from "./tool_facts.ts";
import type { CallArgument, Change, Detail, SampleSummary, ToolCall } from "./types.ts";

type CallLists = Pick<Change, "holds" | "calls" | "arguments" | "samples" | `baseline_${keyof SideLists}`>;

interface SideLists {
  calls: ToolCall[];
  arguments: CallArgument[];
  samples: SampleSummary[];
}

type Place = Pick<SampleSummary, "case_id" | "form">;

/** One sample with all that was asked for. */
interface ReadSample {
  summary: SampleSummary;
  calls: ToolCall[];
  told?: Told[];
}

/** The details that only a sample's stored text has. */
const FROM_EVIDENCE: Detail[] = ["results", "user_words", "origins"];

/**
 * Every call that was made, in errored and confirming samples too: they all happened. Stored samples are read a case at
 * a time, and only for a policy that `reads` what is in them.
 */
export function callLists(
  pairs: CasePair[],
  runs: { baseline: Run; candidate: Run },
  factsOf: FactsOf,
  reads: readonly Detail[],
): CallLists {
  const holds = [...new Set<Detail>(["statuses", ...reads])];
  const baseline: SideLists = { calls: [], arguments: [], samples: [] };
  const candidate: SideLists = { calls: [], arguments: [], samples: [] };
  const needsText = FROM_EVIDENCE.some((detail) => holds.includes(detail));
  const judgesBaseline = holds.includes("baseline");

  function add(lists: SideLists, sample: ReadSample, isNew: Novelty | undefined): void {
    if (holds.includes("samples")) lists.samples.push(sample.summary);
    for (const call of sample.calls) lists.calls.push(needsText ? withoutUnread(call, holds) : call);
    if (!isNew) return;
    const told = holds.includes("origins") ? sample.told : undefined;
    for (const argument of listArguments(sample.calls, told, isNew)) lists.arguments.push(argument);
  }

  const listsArguments = holds.includes("arguments");
  let form = 0;
  for (const [index, pair] of pairs.entries()) {
    form = pair.id === pairs[index - 1]?.id ? form + 1 : 0;
    const place = { case_id: pair.id, form: form || undefined };
    const before = listsArguments || judgesBaseline
      ? readCase(place, pair.baseline, runs.baseline, factsOf, needsText && judgesBaseline)
      : [];
    const isComplete = before.every(({ summary }) => !summary.unknown_fields || summary.passed === undefined);
    const isNew = listsArguments ? noveltyAgainst(before.flatMap(({ calls }) => calls), isComplete) : undefined;
    for (const sample of readCase(place, pair.candidate, runs.candidate, factsOf, needsText)) {
      add(candidate, sample, isNew);
    }
    if (judgesBaseline) { for (const sample of before) add(baseline, sample, isNew); }
  }

  const lists: CallLists = { holds, calls: candidate.calls };
  if (listsArguments) lists.arguments = candidate.arguments;
  if (holds.includes("samples")) lists.samples = candidate.samples;
  if (judgesBaseline) Object.assign(lists, { baseline_calls: baseline.calls, baseline_samples: baseline.samples });
  if (judgesBaseline && listsArguments) lists.baseline_arguments = baseline.arguments;
  return lists;
}

function readCase(
  place: Place,
  results: CaseResults | undefined,
  run: Run,
  factsOf: FactsOf,
  needsText: boolean,
): ReadSample[] {
  if (!results?.outcomes.length) return [];
  // A redacted export has no text, nor has a run that a program put together.
  const evidence = needsText ? (run as Partial<RunWithEvidence>).evidence?.(results.outcomes[0].case_id) : undefined;
  const storedSamples = new Map(evidence?.samples.map((sample) => [sample.repeat, sample]));
  return results.outcomes.map((outcome) => {
    const stored = storedSamples.get(outcome.repeat);
    const recorded = stored?.trace ? callsIn(stored.trace, evidence!.input) : outcome.calls ?? [];
    const summary = summaryOf(place, outcome, results.promptOnly);
    const lacksText = needsText && !stored;
    const earlier = earlierTools(recorded);
    const calls = recorded.map((call, index) => {
      const listed = toolCall(summary, call, factsOf, earlier[index]);
      const unknown = unknownFields(call, lacksText ? { ...outcome.unknown, results: "not stored" } : outcome.unknown);
      if (lacksText) unknown.push("user_said");
      if (summary.unknown_fields) unknown.push("before", "earlier");
      if (unknown.length > 0) listed.unknown_fields = unknown.slice();
      return listed;
    });
    return { summary, calls, told: stored && toldIn(stored, evidence!, run) };
  });
}

function toolCall(
  { case_id, form, index }: SampleSummary,
  call: RecordedCall,
  factsOf: FactsOf,
  earlier: string[],
): ToolCall {
  const { tool, args, step, turn, status, result, user_said } = call;
  const listed: ToolCall = {
    case_id,
    sample: index,
    tool,
    effect: factsOf(tool).effect,
    args: argumentsOf(args),
    earlier,
  };
  if (step !== undefined) listed.step = step;
  if (form !== undefined) listed.form = form;
  if (turn !== undefined) listed.turn = turn;
  if (status !== undefined) listed.status = status;
  if (result !== undefined) listed.result = result;
  if (user_said !== undefined) listed.user_said = user_said;
  return listed;
}

function summaryOf(place: Place, outcome: Outcome, promptOnly: boolean): SampleSummary {
  const { repeat, passed, confirming, calls, unknown } = outcome;
  const summary: SampleSummary = { ...place, index: repeat, passed, confirming };
  // A sample that ended in an error lacks only the calls that it never made.
  const isPartial = unknown?.calls && passed !== undefined;
  if (isPartial || (!calls && !promptOnly)) summary.unknown_fields = ["calls"];
  return summary;
}

/** The messages of a sample, or nothing where the user's are unknown. */
export function toldIn(
  sample: Sample,
  { input, variables, written }: CaseEvidence,
  { header: { target } }: Run,
): Told[] | undefined {
  const trace = sample.trace ?? [];
  const opening = (origin: Told["origin"]) => (content: Told["content"]): Told => ({ origin, content, step: -1 });
  const turns = trace.flatMap(({ type, input = "" }, step): Told[] =>
    type === "user" ? [{ origin: "user", content: input, step }] : []
  );
  // The input of an imported conversation may be a note about it, which the agent never saw.
  const opensWithUser = turns.length > 0 && turns[0].step < trace.findIndex(({ type }) => type === "tool");
  const said = opensWithUser ? [] : messagesIn(input, "user").map(opening("user"));
  const prompts = [...sample.offered?.system_prompts ?? [], target.prompt ?? "", ...messagesIn(input, "system")];
  const told = [...prompts.map(opening("system")), ...said];
  // A live target is given the variables. Where a case has no input, they are its question.
  if (target.kind !== "trace" && isObject(variables) && Object.keys(variables).length > 0) {
    const isQuestion = input === undefined && !written?.conversation?.user;
    told.push(opening(isQuestion ? "user" : "system")(Object.values(variables)));
  }
  told.push(...turns);
  return told.some(({ origin }) => origin === "user") ? told : undefined;
}
