import { isObject, type Json } from "../base/model/json.ts";
import { type RawReply, type ResponsePaths, type Step, totalUsage } from "../base/model/sample.ts";
import { clip } from "../base/model/text.ts";
import { hasRole, nativeReply } from "./native.ts";
import { readSpanExport } from "./span_export.ts";
import { toolSignIn } from "./tool_signs.ts";
import { readTranscripts } from "./transcripts.ts";
import type { Trace, TraceFile } from "./types.ts";
import { itemsOf, nameOf, objectOf, withoutGaps } from "./values.ts";

const LOOKED_FOR =
  'spans (OTLP "resourceSpans", Tempo "batches", Jaeger "data", Langfuse "observations", or objects with a trace id and a ' +
  'span id), chat messages with a "role", tau-bench, tau2 or SWE-agent results, a reply with an "output", and steps ' +
  'with a "type"';

/** What is known of a trace from outside it. */
interface Context {
  /** The id of a trace that has none of its own. */
  name?: string;
  model?: string;
  paths?: ResponsePaths;
}

/** The traces in a file's values, whatever their format. It throws where it would otherwise find none. */
export function recognise(documents: Json[], { name = "1", model }: Context = {}): TraceFile {
  const items = itemsOf(documents);
  const file = readSpanExport(items) ?? readNative(items, name) ?? readTranscripts(items, name, model);
  if (!file) throw unknownFormat(items);
  if (file.traces.length === 0) throw new Error("it holds no trace");
  return file;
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
    const listed = reply!.trace as Json[] | undefined;
    const steps = listed?.some(hasRole) ? recognise([listed]).traces[0].steps : listed?.map(checkedStep) ?? [];
    const usage = reply!.usage ?? totalUsage(steps.filter((step) => step.type === "model" || step.usage));
    const steps_unknown = listed ? undefined : true;
    const fallback = replies.length === 1 ? name : String(index + 1);
    return withoutGaps({ id: nameOf(id) ?? fallback, input, output: reply!.output, steps, steps_unknown, usage });
  });
  return { format: isWhole(items[0]) ? "reply" : "steps", traces };
}

function checkedStep(step: Json, index: number): Step {
  const { type } = objectOf(step);
  if (type === "model" || type === "tool" || type === "final") return step as unknown as Step;
  throw new Error(`step ${index + 1} has no "type" of model, tool or final`);
}

/** A trace that is only an embedding call is no run of an agent. */
export function agentTraces({ traces }: TraceFile): Trace[] {
  return traces.filter((trace) => !trace.embeddings || trace.steps.length > 0);
}

/** A reply whose `output` is absent when its trace recorded none. */
export type RecordedReply = Omit<RawReply, "output"> & { output?: string };

export function replyOfTrace({ output, steps, steps_unknown, usage, latency_ms }: Trace): RecordedReply {
  return { output, trace: steps_unknown ? undefined : steps, usage, latency_ms };
}

/** The reply in values that hold just one trace. */
export function soleReply(documents: Json[], context: Context): RecordedReply {
  const native = nativeReply(documents, context.paths);
  if (native?.trace?.some(hasRole)) {
    const { steps, usage } = recognise([native.trace as Json[]], context).traces[0];
    return { ...native, trace: steps, usage: native.usage ?? usage };
  }
  if (native) return native;
  const traces = agentTraces(recognise(documents, context));
  if (traces.length === 1) return replyOfTrace(traces[0]);
  if (traces.length === 0) throw new Error("it holds no call of a model or a tool");
  throw new Error(`it holds ${traces.length} traces; give the target "records" to match them to cases`);
}
