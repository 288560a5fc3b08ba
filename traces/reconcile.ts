import { type Step, totalUsage, type Unknown, type Usage } from "../base/model/sample.ts";
import { clip } from "../base/model/text.ts";
import { readResult } from "./call_result.ts";
import { CUT_SHORT, spellsCall } from "./tool_signs.ts";
import type { ModelEvent, Recording, RunEvent, ToolEvent, Trace } from "./types.ts";
import { isCutJson, withoutGaps } from "./values.ts";

const ASKED_FOR_TOOLS = /^(tool|function)[_-]?(calls?|use)$/i;
const ANSWERED = /^(stop|end_turn|stop_sequence|length|max_tokens|content[_-]filter|refusal)$/i;

/**
 * Makes a trace of what a reader found, whatever the format. Every sign of a call must be accounted for by a step.
 * Where one is not, the part that it puts in doubt is unknown.
 */
export function reconcile(recording: Recording): Trace {
  const { id, input, error, events, offered, embeddings, latency_ms, attributes } = recording;
  const models = events.filter((event) => event.type === "model");
  const output = error === undefined ? recording.output : undefined;
  const unknown: Unknown = { ...recording.unknown };

  for (const [index, model] of models.entries()) {
    const isLast = index === models.length - 1;
    const doubt = doubtAbout(model, isLast && recording.showsTools === true);
    if (doubt) unknown.calls ??= `model call ${index + 1} ${doubt}`;
  }
  const lastModel = events.findLastIndex((event) => event.type === "model");
  for (const [index, event] of events.entries()) {
    if (event.type === "tool") checkCall(event, index < lastModel, unknown);
  }
  if (error !== undefined) unknown.output = "the run crashed";
  else if (output === undefined && events.length > 0) unknown.output ??= "the answer was not recorded";
  const usage = usageOfRun(models, recording.total, unknown);

  const steps = stepsOf(events);
  if (output !== undefined) steps.push({ type: "final", output });
  return withoutGaps({
    id,
    input,
    output,
    error,
    unknown: Object.keys(unknown).length > 0 ? unknown : undefined,
    offered,
    // A list that was pushed to keeps room for more items, and all the traces of a file stay in memory.
    steps: steps.slice(),
    turns: userTurns(steps),
    usage,
    embeddings,
    latency_ms,
    attributes,
  });
}

/** Why a model call may have asked for a tool that is not among the events. */
function doubtAbout({ reply, finish = "", failed, hasCalls }: ModelEvent, endsRun: boolean): string | undefined {
  const answered = ANSWERED.test(finish);
  if (reply?.unread && !(answered && reply.unread === CUT_SHORT)) return `has a reply that ${reply.unread}`;
  if (hasCalls) return undefined;
  if (ASKED_FOR_TOOLS.test(finish)) return "stopped to call tools, and none of them was recorded";
  if (spellsCall(reply?.text)) return "wrote a tool call as text";
  if (!reply && !answered && !failed && !endsRun) return "recorded neither its reply nor whether it asked for tools";
}

/** `wasAwaited` says that a model spoke again, which it does only once it has the result. */
function checkCall({ call, ran, lacksArguments }: ToolEvent, wasAwaited: boolean, unknown: Unknown): void {
  const whose = (): string => `a call of "${clip(call.name ?? "?", 60)}"`;
  if (!call.name) unknown.calls ??= "a tool call has no name";
  if (lacksArguments) unknown.arguments ??= `the arguments of ${whose()} were not recorded`;
  if (isCutJson(call.args)) unknown.arguments ??= `the arguments of ${whose()} are cut short, or are not JSON`;
  if ((ran || wasAwaited) && call.result === undefined && call.status === undefined) {
    unknown.results ??= `the result of ${whose()} was not recorded`;
  }
}

/** The sum over the model calls, or the source's own total where it knows more. A sum over only some is no figure. */
function usageOfRun(models: ModelEvent[], total: Usage | undefined, unknown: Unknown): Usage | undefined {
  if (unknown.usage) return undefined;
  const billed = models.filter(({ usage, failed }) => usage || !failed);
  const sum = totalUsage(billed);
  if (sum?.input_tokens === undefined) {
    if (total) return total;
    if (billed.some(({ usage }) => usage?.input_tokens !== undefined)) {
      unknown.usage = "only some model calls recorded their tokens";
    }
    return sum;
  }
  if (!total) return sum;
  // One figure alone can differ by cached or reasoning tokens.
  if (total.input_tokens! > sum.input_tokens && total.output_tokens! > sum.output_tokens!) {
    unknown.calls ??= "the run used more tokens than its model calls did, so one of them is missing";
    return total;
  }
  return total.input_tokens === sum.input_tokens ? { ...total, ...sum } : sum;
}

function stepsOf(events: RunEvent[]): Trace["steps"] {
  const turns = new Map<object, number>();
  return events.map((event) => {
    if (event.type === "user") return { type: "user", input: event.text };
    if (event.type === "model") {
      const { type, name, provider, model, reply, usage, depth } = event;
      return withoutGaps({ type, name, provider, model, output: reply?.text, usage, depth });
    }
    const { type, call, depth } = event;
    const { output, status } = readResult(call.result, call.status);
    const turn = turns.getOrInsert(event.turn ?? event, turns.size + 1);
    return withoutGaps({ type, name: call.name, input: call.args, output, status, turn, depth });
  });
}

function userTurns(steps: Step[]): Trace["turns"] {
  const turns: NonNullable<Trace["turns"]> = [];
  for (const { type, name, input } of steps) {
    if (type === "user") turns.push({ input: input as string, tools: [] });
    else if (type === "tool" && name) turns.at(-1)?.tools.push(name);
  }
  return turns.length > 1 ? turns : undefined;
}
