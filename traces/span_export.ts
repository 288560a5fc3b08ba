import { isObject, type Json } from "../base/model/json.ts";
import { count } from "../base/model/text.ts";
import { jaeger } from "./containers/jaeger.ts";
import { langfuse } from "./containers/langfuse.ts";
import { otlp } from "./containers/otlp.ts";
import { cloudWatch, spanDump } from "./containers/span_dump.ts";
import { traceOfSpans } from "./span_trace.ts";
import type { Batch, Container, Span, Trace, TraceFile } from "./types.ts";

const CONTAINERS: Container[] = [otlp, langfuse, jaeger, cloudWatch, spanDump];

/** Gives nothing unless the items are containers of spans, and throws if no span is of an agent. */
export function readSpanExport(items: Json[]): TraceFile | undefined {
  const batches = items.map(batchOf);
  if (!batches.some((batch) => batch)) return undefined;
  const stray = batches.indexOf(undefined);
  if (stray >= 0) throw new Error(`record ${stray + 1} holds no spans, as the others do`);
  const traces = tracesOfBatches(batches as Batch[]);
  const format = batches.find((batch) => batch!.spans.length > 0)?.format;
  if (format && traces.length > 0) return { format, traces };
  const [spans, logs] = (["spans", "logs"] as const).map((key) =>
    batches.flatMap((batch) => batch![key] ?? [] as unknown[])
  );
  if (spans.length === 0 && logs.length > 0) {
    throw new Error(
      `it holds ${count(logs.length, "log record")} and no spans; give it together with the file of its spans`,
    );
  }
  throw new Error(
    `it holds ${
      count(spans.length, "span")
    } and no call of a model or a tool; looked for the attributes of the GenAI ` +
      "conventions, OpenInference, OpenLLMetry, the Vercel AI SDK, Google ADK and Langfuse",
  );
}

function batchOf(item: Json): Batch | undefined {
  if (!isObject(item)) return undefined;
  for (const container of CONTAINERS) {
    const batch = container(item);
    if (batch) return batch;
  }
  // A collector writes its metrics to the same file.
  return item.resourceMetrics ? { format: "otlp", spans: [] } : undefined;
}

/** Groups spans into traces, in order of start. A span that was exported twice counts once. */
export function tracesOfBatches(batches: Batch[]): Trace[] {
  const traces = new Map<string | undefined, Map<string | undefined, Span>>();
  const spans = batches.flatMap((batch) => batch.spans).sort((a, b) => Number(a.start - b.start));
  for (const span of spans) traces.getOrInsertComputed(span.trace, () => new Map()).set(span.id, span);
  const logs = batches.flatMap((batch) => batch.logs ?? []).sort((a, b) => Number((a.time ?? 0n) - (b.time ?? 0n)));
  for (const log of logs) traces.get(log.trace)?.get(log.span)?.events.push(log);
  return [...traces.values()].flatMap((members) => traceOfSpans([...members.values()]) ?? []);
}
