import { isObject, type Json } from "../base/model/json.ts";
import { type RawReply, type ResponsePaths, type Step, totalUsage } from "../base/model/sample.ts";
import { clip } from "../base/model/text.ts";
import { readResult } from "./call_result.ts";
import { adkEvents } from "./logs/adk.ts";
import { atif } from "./logs/atif.ts";
import { codex } from "./logs/codex.ts";
import { geminiCli } from "./logs/gemini_cli.ts";
import { inspect } from "./logs/inspect.ts";
import { langSmith } from "./logs/langsmith.ts";
import { hasRole, isStepType, nativeReply } from "./native.ts";
import { readSpanExport } from "./span_export.ts";
import { toolSignIn } from "./tool_signs.ts";
import { readTranscripts } from "./transcripts.ts";
import type { Format, Trace, TraceFile } from "./types.ts";
import { itemsOf, nameOf, objectOf, withoutGaps } from "./values.ts";

const LOOKED_FOR = [
  'spans (OTLP "resourceSpans", Tempo "batches", Jaeger "data", Langfuse "observations", or a trace id and a span id)',
  "logs of LangSmith, Inspect, Harbor, Google ADK, Codex or Gemini CLI",
  'chat messages with a "role"',
  "tau-bench, tau2 or SWE-agent results",
  'a reply with an "output"',
  'and steps with a "type"',
].join(", ");

const TOOL_LOGS: Format[] = [langSmith, inspect, atif, adkEvents, codex, geminiCli];

/** The formats in which a file as a whole says where its traces begin and end. The first that fits wins. */
const FORMATS: Format[] = [...TOOL_LOGS, readSpanExport];

/** What is known of a trace from outside it. */
export interface Context {
  /** The id of a trace that has none of its own. */
  name?: string;
  model?: string;
  paths?: ResponsePaths;
}

/** The traces in a file's values, whatever their format. It throws where it would otherwise find none. */
export function recognise(documents: Json[], { name = "1", model }: Context = {}): TraceFile {
  const items = itemsOf(documents);
  const file = readExport(items, name) ?? readNative(items, name) ?? readTranscripts(items, name, model);
  if (!file) throw unknownFormat(items);
  if (file.traces.length === 0) throw new Error("it holds no trace");
  return file;
}

/** Gives nothing unless the items are spans, or the log of a tool that driftgate knows. */
export function readExport(items: Json[], name: string): TraceFile | undefined {
  for (const read of FORMATS) {
    const file = read(items, name);
    if (file) return file;
  }
}

/** Whether a file that starts with this item is the log of a tool that driftgate knows. */
export function isToolLog(item: Json): boolean {
  return TOOL_LOGS.some((read) => read([item], "1"));
}

function unknownFormat(items: Json[]): Error {
  const keys = clip(Object.keys(objectOf(items[0])).join(", "), 200);
  const sign = toolSignIn(items);
  const found = (keys && `. It has the keys ${keys}`) + (sign ? `, and ${sign} tells of a tool` : "");
  return new Error(`its format is not known; looked for ${LOOKED_FOR}${found}`);
}

function readNative(items: Json[], name: string): TraceFile | undefined {
  const isWhole = (item: Json): boolean => isObject(item) && item.output !== undefined && item.type === undefined;
  const groups = items.every(isWhole) ? items.map((item) => [item]) : [items];
  const replies = groups.map((group) => nativeReply(group));
  if (replies.length === 0 || replies.includes(undefined)) return undefined;
  const traces = replies.map((reply, index): Trace => {
    const { id, input } = isWhole(items[0]) ? objectOf(items[index]) : objectOf({});
    const { trace, unknown, usage: reported } = withMessagesRead(reply!, {});
    const steps = (trace as Json[] | undefined)?.map(checkedStep) ?? [];
    const usage = reported ?? totalUsage(steps.filter((step) => step.type === "model" || step.usage));
    const steps_unknown = trace ? undefined : true;
    const fallback = replies.length === 1 ? name : String(index + 1);
    return withoutGaps({
      id: nameOf(id) ?? fallback,
      input,
      output: reply!.output,
      unknown,
      steps,
      steps_unknown,
      usage,
    });
  });
  return { format: isWhole(items[0]) ? "reply" : "steps", traces };
}

function checkedStep(step: Json, index: number): Step {
  if (!isStepType(objectOf(step).type)) {
    throw new Error(`step ${index + 1} has no "type" of user, model, tool or final`);
  }
  const checked = step as unknown as Step;
  return checked.type === "tool" ? withoutGaps({ ...checked, ...readResult(checked.output, checked.status) }) : checked;
}

/** A reply's `trace` may be a list of messages. The reply has its own answer, so theirs is not missed. */
function withMessagesRead(reply: RawReply, context: Context): RawReply {
  if (!reply.trace?.some(hasRole)) return reply;
  const [trace] = recognise([reply.trace as Json[]], context).traces;
  const { steps, usage, offered } = trace;
  const { output: _, ...unknown } = trace.unknown ?? {};
  const isWhole = Object.keys(unknown).length === 0;
  return { ...reply, trace: steps, offered, usage: reply.usage ?? usage, unknown: isWhole ? undefined : unknown };
}

/** A trace that is only an embedding call is no run of an agent. */
export function agentTraces({ traces }: TraceFile): Trace[] {
  return traces.filter((trace) => !trace.embeddings || trace.steps.some(({ type }) => type !== "user"));
}

/** A reply whose `output` is absent when its trace recorded none, with the `error` of a run that crashed. */
export type RecordedReply = Omit<RawReply, "output"> & { output?: string; error?: string };

export function replyOfTrace(trace: Trace): RecordedReply {
  const { output, error, unknown, offered, steps, steps_unknown, usage, latency_ms } = trace;
  return { output, error, unknown, offered, trace: steps_unknown ? undefined : steps, usage, latency_ms };
}

/** The reply in values that hold just one trace. */
export function soleReply(documents: Json[], context: Context): RecordedReply {
  const native = nativeReply(documents, context.paths);
  if (native) return withMessagesRead(native, context);
  const traces = agentTraces(recognise(documents, context));
  if (traces.length === 1) return replyOfTrace(traces[0]);
  if (traces.length === 0) throw new Error("it holds no call of a model or a tool");
  throw new Error(`it holds ${traces.length} traces; give the target "records" to match them to cases`);
}
