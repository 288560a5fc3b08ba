import { sizeOf } from "../base/host/files.ts";
import { linesOf } from "../base/host/lines.ts";
import { parseExact } from "../base/model/json.ts";
import { isToolLog } from "./recognise.ts";
import { batchOf, byStart, spansByTrace } from "./span_export.ts";
import { traceOfSpans } from "./span_trace.ts";
import { spanTree } from "./span_tree.ts";
import type { Batch, Span, Trace, TraceFile } from "./types.ts";
import { itemsOf } from "./values.ts";

/** A log record may name no trace. */
type TraceId = string | undefined;

/** Smaller files are read whole: they fit in memory, and a file that is no stream of spans is then read only once. */
const STREAM_FROM_BYTES = 32 * 2 ** 20;
/** An exporter writes a whole batch of spans on a line. */
const CHUNK_BYTES = 4 * 2 ** 20;
/** A trace is taken to have ended once this many spans have gone by without one of its own. */
const QUIET_SPANS = 1000;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/**
 * The traces in large JSON Lines files of spans, holding only the spans of the traces that have not ended. Any other
 * files give nothing, also faulty ones: reading them whole finds their format, or the words for their fault.
 */
export function streamSpans(
  paths: string[],
  fromBytes: number = STREAM_FROM_BYTES,
  quietSpans: number = QUIET_SPANS,
): TraceFile | undefined {
  try {
    if (paths.reduce((bytes, path) => bytes + sizeOf(path), 0) < fromBytes) return undefined;
    const assembly = new Assembly();
    const { format, scattered } = readOnce(paths, assembly, quietSpans);
    if (scattered.size > 0) readScattered(paths, assembly, scattered);
    const traces = assembly.traces();
    return format && traces.length > 0 ? { format, traces } : undefined;
  } catch {
    return undefined;
  }
}

/** Makes traces from their spans and log records, and keeps those only until their trace ends. */
class Assembly {
  readonly open = new Map<TraceId, Required<Pick<Batch, "format" | "spans" | "logs">>>();
  /** In the order in which they first appeared. One that has not ended, or has no span, has no value. */
  readonly #known = new Map<TraceId, Pick<Span, "start"> & { trace?: Trace } | undefined>();

  hasEnded(id: TraceId): boolean {
    return this.#known.has(id) && !this.open.has(id);
  }

  /** Takes the parts of the traces that are `wanted`. */
  add({ format, spans, logs = [] }: Batch, wanted: (id: TraceId) => boolean): void {
    const partsOf = (id: TraceId) =>
      this.open.getOrInsertComputed(id, () => {
        this.#known.set(id, undefined);
        return { format, spans: [], logs: [] };
      });
    for (const span of spans) if (wanted(span.trace)) partsOf(span.trace).spans.push(span);
    for (const log of logs) if (wanted(log.trace)) partsOf(log.trace).logs.push(log);
  }

  end(id: TraceId): void {
    const [whole] = spansByTrace([this.open.get(id)!]);
    this.open.delete(id);
    if (whole) this.#known.set(id, { start: whole[0].start, trace: traceOfSpans(spanTree(whole)) });
  }

  /** In order of start. */
  traces(): Trace[] {
    return [...this.#known.values()].flatMap((ended) => ended ?? []).sort(byStart).flatMap(({ trace }) => trace ?? []);
  }
}

/**
 * The spans of a trace may be anywhere, but mostly lie together. A trace that comes back after it seemed to have ended
 * is `scattered`, with the index of the last batch that has a part of it.
 */
function readOnce(
  paths: string[],
  assembly: Assembly,
  quietSpans: number,
): { format?: string; scattered: Map<TraceId, number> } {
  const scattered = new Map<TraceId, number>();
  const recent = new Set<TraceId>();
  let recentSpans = 0;
  let format: string | undefined;
  const endQuietOnes = (): void => {
    for (const id of assembly.open.keys()) if (!recent.has(id)) assembly.end(id);
    recent.clear();
    recentSpans = 0;
  };
  for (const [index, batch] of batchesIn(paths)) {
    if (batch.spans.length > 0) format ??= batch.format;
    for (const id of tracesIn(batch)) {
      if (assembly.hasEnded(id)) scattered.set(id, index);
      else recent.add(id);
    }
    assembly.add(batch, (id) => !scattered.has(id));
    if ((recentSpans += batch.spans.length) >= quietSpans) endQuietOnes();
  }
  recent.clear();
  endQuietOnes();
  return { format, scattered };
}

/** Makes the scattered traces again, from all of their parts. */
function readScattered(paths: string[], assembly: Assembly, scattered: Map<TraceId, number>): void {
  for (const [index, batch] of batchesIn(paths)) {
    assembly.add(batch, (id) => scattered.has(id));
    for (const id of tracesIn(batch)) {
      if (scattered.get(id) !== index) continue;
      assembly.end(id);
      scattered.delete(id);
    }
    if (scattered.size === 0) return;
  }
  throw new Error("the two readings differ");
}

function tracesIn({ spans, logs = [] }: Batch): Set<TraceId> {
  return new Set([...spans, ...logs].map(({ trace }) => trace));
}

function* batchesIn(paths: string[]): Generator<[number, Batch]> {
  let index = 0;
  for (const path of paths) {
    for (const { text } of linesOf(path, CHUNK_BYTES, utf8)) {
      for (const item of itemsOf([parseExact(text)])) {
        const batch = batchOf(item);
        // The pages of a listing are checked against each other, and some tools' logs look like spans.
        if (!batch || batch.page || (index === 0 && isToolLog(item))) throw new Error("it is no stream of spans");
        yield [index++, batch];
      }
    }
  }
}
