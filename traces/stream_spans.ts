import { sizeOf } from "../base/host/files.ts";
import { linesOf } from "../base/host/lines.ts";
import { type Json, parseExact } from "../base/model/json.ts";
import { isToolLog } from "./recognise.ts";
import { batchOf, byStart, spansByTrace } from "./span_export.ts";
import { traceOfSpans } from "./span_trace.ts";
import { spanTree } from "./span_tree.ts";
import type { Batch, Span, Trace, TraceFile } from "./types.ts";
import { itemsOf } from "./values.ts";

/** Smaller files are quicker to read whole, since a stream is parsed twice. */
const STREAM_FROM_BYTES = 32 * 2 ** 20;
/** An exporter writes a whole batch of spans on a line. */
const CHUNK_BYTES = 4 * 2 ** 20;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/**
 * The traces in large JSON Lines files of spans, holding only the spans of the traces that have not ended. Any other
 * files give nothing, also faulty ones: reading them whole finds their format, or the words for their fault.
 */
export function streamSpans(paths: string[], fromBytes: number = STREAM_FROM_BYTES): TraceFile | undefined {
  try {
    if (paths.reduce((bytes, path) => bytes + sizeOf(path), 0) < fromBytes) return undefined;
    const { format, ends } = survey(paths);
    const traces = tracesUpTo(ends, paths);
    return format && traces.length > 0 ? { format, traces } : undefined;
  } catch {
    return undefined;
  }
}

/** The spans of a trace may be anywhere, so a first reading finds the last batch that has a part of each. */
function survey(paths: string[]): { format?: string; ends: Map<string | undefined, number> } {
  const ends = new Map<string | undefined, number>();
  let format: string | undefined;
  // Only ids are read here, so long integers need not keep their digits.
  for (const [index, batch] of batchesIn(paths, JSON.parse)) {
    if (batch.spans.length > 0) format ??= batch.format;
    for (const { trace } of [...batch.spans, ...batch.logs ?? []]) ends.set(trace, index);
  }
  return { format, ends };
}

function tracesUpTo(ends: Map<string | undefined, number>, paths: string[]): Trace[] {
  const open = new Map<string | undefined, Required<Pick<Batch, "format" | "spans" | "logs">>>();
  const ended = new Map<string | undefined, Pick<Span, "start"> & { trace?: Trace }>();
  for (const [index, { format, spans, logs = [] }] of batchesIn(paths, parseExact)) {
    const partsOf = (id?: string) => open.getOrInsertComputed(id, () => ({ format, spans: [], logs: [] }));
    for (const span of spans) partsOf(span.trace).spans.push(span);
    for (const log of logs) partsOf(log.trace).logs.push(log);
    for (const id of new Set([...spans, ...logs].map(({ trace }) => trace))) {
      if (ends.get(id) !== index) continue;
      const [whole] = spansByTrace([open.get(id)!]);
      open.delete(id);
      if (whole) ended.set(id, { start: whole[0].start, trace: traceOfSpans(spanTree(whole)) });
    }
  }
  if (open.size > 0) throw new Error("the two readings differ");
  return [...ends.keys()].flatMap((id) => ended.get(id) ?? []).sort(byStart).flatMap(({ trace }) => trace ?? []);
}

function* batchesIn(paths: string[], parse: (text: string) => Json): Generator<[number, Batch]> {
  let index = 0;
  for (const path of paths) {
    for (const { text } of linesOf(path, CHUNK_BYTES, utf8)) {
      for (const item of itemsOf([parse(text)])) {
        const batch = batchOf(item);
        // The pages of a listing are checked against each other, and some tools' logs look like spans.
        if (!batch || batch.page || (index === 0 && isToolLog(item))) throw new Error("it is no stream of spans");
        yield [index++, batch];
      }
    }
  }
}
