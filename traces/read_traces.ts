import { basename, extname } from "node:path";
import { displayPath } from "../base/host/paths.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import type { Json } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import { otlp } from "./containers/otlp.ts";
import { readDocuments } from "./read_documents.ts";
import { recognise } from "./recognise.ts";
import { spansByTrace } from "./span_export.ts";
import { traceOfSpans } from "./span_trace.ts";
import { spanTree } from "./span_tree.ts";
import { streamSpans } from "./stream_spans.ts";
import type { Trace, TraceFile } from "./types.ts";
import { itemsOf, objectsIn } from "./values.ts";

const HELP = 'any trace can be rewritten as {"output": …, "trace": [{"type": "tool", "name": …, "input": …}]}; ' +
  'a target can also point at its parts with "response" or "records"';

/**
 * Reads the traces in a file, whose format is recognised from its content. Several files are read as one, which joins
 * log records to their spans.
 * ```ts
 * import assert from "node:assert/strict";
 * const file = Deno.makeTempFileSync({ suffix: ".json" });
 * Deno.writeTextFileSync(file, '[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]');
 * assert.equal((await readTraces(file)).traces[0].output, "Hello");
 * ```
 */
export async function readTraces(path: string | string[]): Promise<TraceFile> {
  const paths = [path].flat();
  const streamed = streamSpans(paths);
  if (streamed) return streamed;
  const documents = await readDocuments(paths);
  return naming(paths, () => recognise(documents, { name: basename(paths[0], extname(paths[0])) }));
}

/**
 * The one run in an agent's OTLP/JSON export requests, of spans or logs, whatever their trace ids. Nothing, when no span
 * is of a model, a tool or an agent.
 */
export function runOfOtlp(documents: Json[]): Trace | undefined {
  const batches = objectsIn(itemsOf(documents)).flatMap((document) => otlp(document) ?? []);
  const nodes = spansByTrace(batches).flatMap(spanTree);
  return nodes.length > 0 ? traceOfSpans(nodes) : undefined;
}

/** The one trace that has this id, or an id that starts so. `noun` is for picking other things. */
export function pickTrace<T extends { id: string }>(traces: T[], id: string, noun: string = "trace"): T {
  const exact = traces.filter((trace) => trace.id === id);
  const found = exact.length > 0 ? exact : traces.filter((trace) => trace.id.startsWith(id));
  if (found.length === 1) return found[0];
  throw new InputError({
    message: `Cannot pick ${noun} "${id}": ${found.length === 0 ? "none has" : `${found.length} have`} that id`,
    help: suggest(id, (found.length > 0 ? found : traces).map((trace) => trace.id)),
  });
}

/** Puts the name of the file on what a reader throws. */
export function naming<T>(paths: string[], read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const file = displayPath(paths[0]) + (paths.length > 1 ? ` and ${paths.length - 1} more` : "");
    throw new InputError({ file, message: `Cannot read trace: ${messageOf(error)}`, help: HELP });
  }
}
