import { isObject, type Json } from "../base/model/json.ts";
import { clip, count } from "../base/model/text.ts";
import { jaeger } from "./containers/jaeger.ts";
import { langfuse } from "./containers/langfuse.ts";
import { otlp } from "./containers/otlp.ts";
import { cloudWatch, spanDump } from "./containers/span_dump.ts";
import { traceOfSpans } from "./span_trace.ts";
import { spanTree } from "./span_tree.ts";
import type { Batch, Container, Span, Trace, TraceFile } from "./types.ts";
import { joinBeeAiEvents } from "./vocabularies/beeai.ts";

const CONTAINERS: Container[] = [otlp, langfuse, jaeger, cloudWatch, spanDump];

const LOOKED_FOR =
  "the attributes of the GenAI conventions, OpenInference, OpenLLMetry, the Vercel AI SDK, Google ADK and Langfuse";

/** Gives nothing unless the items are containers of spans, and throws if no span is of an agent. */
export function readSpanExport(items: Json[]): TraceFile | undefined {
  const batches = items.map(batchOf);
  if (!batches.some((batch) => batch)) return undefined;
  const stray = batches.indexOf(undefined);
  if (stray >= 0) throw new Error(`record ${stray + 1} holds no spans, as the others do`);
  requireAllPages(batches as Batch[]);
  const traces = tracesOfBatches(batches as Batch[]);
  const format = batches.find((batch) => batch!.spans.length > 0)?.format;
  if (format && traces.length > 0) return { format, traces };
  const spans = batches.flatMap((batch) => batch!.spans).length;
  const logs = batches.flatMap((batch) => batch!.logs ?? []).length;
  if (spans === 0 && logs > 0) {
    throw new Error(`it holds ${count(logs, "log record")} and no spans; give it together with the file of its spans`);
  }
  throw new Error(`it holds ${count(spans, "span")} and no call of a model or a tool; looked for ${LOOKED_FOR}`);
}

export function batchOf(item: Json): Batch | undefined {
  if (!isObject(item)) return undefined;
  for (const container of CONTAINERS) {
    const batch = container(item);
    if (batch) return batch;
  }
  // A collector writes its metrics to the same file.
  return item.resourceMetrics ? { format: "otlp", spans: [] } : undefined;
}

/** Groups spans into traces, in order of start. */
export function tracesOfBatches(batches: Batch[]): Trace[] {
  return spansByTrace(batches).flatMap((spans) => traceOfSpans(spanTree(spans)) ?? []);
}

/** The spans of each trace, in order of start and with their log records. One that was exported twice counts once. */
export function spansByTrace(batches: Batch[]): Span[][] {
  const traces = new Map<string | undefined, Map<string | undefined, Span>>();
  for (const span of batches.flatMap((batch) => batch.spans)) {
    const members = traces.getOrInsertComputed(span.trace, () => new Map());
    const other = members.get(span.id);
    if (!other || !isFuller(other, span)) members.set(span.id, span);
  }
  const logs = batches.flatMap((batch) => batch.logs ?? []).sort((a, b) => Number((a.time ?? 0n) - (b.time ?? 0n)));
  for (const log of logs) traces.get(log.trace)?.get(log.span)?.events.push(log);
  const sorted = Array.from(traces.values(), (members) => [...members.values()].sort(byStart));
  return sorted.sort(([a], [b]) => byStart(a, b)).map(joinBeeAiEvents);
}

export function byStart(a: Pick<Span, "start">, b: Pick<Span, "start">): number {
  return a.start < b.start ? -1 : a.start > b.start ? 1 : 0;
}

/** Of two exports of a span, the one that ended later is the finished one. Failing that, it is the one that says more. */
function isFuller(a: Span, b: Span): boolean {
  const size = ({ attributes, events }: Span): number => JSON.stringify([attributes, events]).length;
  return a.end === b.end ? size(a) > size(b) : a.end > b.end;
}

/** A listing comes in pages, which cut through traces. */
function requireAllPages(batches: Batch[]): void {
  const listed = batches.filter(({ page }) => page);
  if (listed.length === 0) return;
  const spans = listed.flatMap((batch) => batch.spans);
  const ids = new Set(spans.map(({ id }) => id));
  const orphan = spans.find(({ parent, hasRemoteParent }) => parent && !hasRemoteParent && !ids.has(parent));
  const rows = listed[0].page!.rows ?? 0;
  const refuse = (reason: string): never => {
    throw new Error(`it is only part of a listing, as ${reason}; fetch every page and give them together`);
  };
  if (listed.every(({ page }) => page!.hasNext)) refuse("it ends in a cursor");
  if (rows > spans.length) refuse(`it holds ${spans.length} of ${count(rows, "row")}`);
  if (orphan) refuse(`the parent of "${clip(orphan.name || orphan.id, 60)}" is missing`);
}
