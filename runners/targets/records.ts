import { displayPath } from "../../base/host/paths.ts";
import { compileExpression } from "../../base/lang/cel_expression.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { isObject, type Json, type JsonObject, valueAt } from "../../base/model/json.ts";
import { suggest } from "../../base/model/nearest.ts";
import { clip, count } from "../../base/model/text.ts";
import type { TraceTarget } from "../../suite/types.ts";
import { readDocuments } from "../../traces/read_documents.ts";
import { naming } from "../../traces/read_traces.ts";
import {
  agentTraces,
  type Context,
  readExport,
  recognise,
  type RecordedReply,
  replyOfTrace,
  soleReply,
} from "../../traces/recognise.ts";
import { readSpanExport } from "../../traces/span_export.ts";
import { streamSpans } from "../../traces/stream_spans.ts";
import { agentModel } from "../../traces/transcripts.ts";
import type { Trace, TraceFile } from "../../traces/types.ts";
import { itemsOf, nameOf, objectOf, withoutGaps } from "../../traces/values.ts";
import type { RecordedCase } from "../types.ts";
import { joinedMetadata, POPULATION_ID } from "./population.ts";

type Settings = NonNullable<TraceTarget["records"]>;
type Failure = (reason: string, help?: string) => Error;

/** One sample in a file: what CEL sees as `record`, and its trace if that is already read. */
interface Entry {
  record: Json;
  trace?: Trace;
  model?: string;
}

/** A sample of a case. A `source` that is still to be read is a function, so that a broken one fails that sample alone. */
interface SampleRecord {
  source: RecordedReply | (() => RecordedReply);
  passed?: boolean;
  record?: RecordedReply["record"];
}

/** A case with its samples. It holds nothing else of the file, since it stays in memory. */
interface CaseRecords extends Omit<RecordedCase, "samples"> {
  replies: SampleRecord[];
}

export function replyOf({ source, passed, record }: SampleRecord): RecordedReply {
  return { ...typeof source === "function" ? source() : source, passed, ...record && { record } };
}

/** Sorts the many samples of some files into cases, as a target's `records` says. */
export async function readRecords(paths: string[], target: TraceTarget): Promise<Map<string, CaseRecords>> {
  const settings = target.records!;
  const failure = (reason: string, help?: string): InputError =>
    new InputError({
      file: displayPath(paths[0]),
      message: `Cannot read records of "${target.label}": ${reason}`,
      help,
    });
  const entries = await readEntries(paths, settings, failure);

  /** Compiles one setting. `convert` gives nothing for a value that is not what is `wanted`. */
  async function setting<T>(
    key: keyof Settings,
    wanted: string,
    convert: (value: Json) => T | undefined,
  ): Promise<((index: number) => T) | undefined> {
    if (settings[key] === undefined) return undefined;
    const expression = await compileExpression(settings[key], ["record"]).catch((error) => {
      throw failure(`"${key}" is not valid CEL: ${firstLine(error)}`);
    });
    return (index: number): T => {
      const { record } = entries[index];
      let value: Json;
      try {
        value = expression({ record }) as Json;
      } catch (error) {
        const help = `the record has ${clip(Object.keys(objectOf(record)).join(", "), 200)}; "where" can leave it out`;
        throw failure(`"${key}" fails on record ${index + 1}: ${firstLine(error)}`, help);
      }
      const converted = convert(value);
      if (converted !== undefined) return converted;
      throw failure(
        `"${key}" gives ${clip(JSON.stringify(value) ?? "nothing", 40)} for record ${index + 1}, not ${wanted}`,
      );
    };
  }
  const where = await setting("where", "true or false", (value) => typeof value === "boolean" ? value : undefined);
  const caseOf = await setting("case", "text or a number", caseId);
  const passed = await setting("passed", "true, false, 1 or 0", (value) => VERDICTS.get(value));
  const traceOf = settings.trace?.trim() === "record"
    ? undefined
    : await setting("trace", "a trace", (value) => value ?? undefined);
  const input = await setting("input", "a value", (value) => value);
  const metadata = await setting("metadata", "a map", (value) => isObject(value) ? value : undefined);

  const cases = new Map<string, CaseRecords>();
  const population: JsonObject[] = [];
  for (const [index, { record, trace, model }] of entries.entries()) {
    if (where && !where(index)) continue;
    const id = caseOf?.(index) ?? POPULATION_ID;
    const verdict = passed?.(index);
    const value = traceOf?.(index) ?? record;
    const describe = () => withoutGaps({ input: input?.(index), metadata: metadata?.(index) });
    const own = caseOf ? undefined : describe();
    if (own) population.push(own.metadata ?? {});
    const source = trace && value === record
      ? replyOfTrace(trace)
      : unread(value, paths, { model, paths: target.response });
    const reply = { source, passed: verdict, record: own };
    if (cases.has(id)) cases.get(id)!.replies.push(reply);
    else cases.set(id, { id, ...caseOf && describe(), replies: [reply] });
  }
  if (population.length > 0) cases.get(POPULATION_ID)!.metadata = joinedMetadata(population);
  if (cases.size > 0) return cases;
  if (entries.length === 0) throw failure("the file holds none", "check that the agent wrote its traces");
  throw failure(`"where" selects none of ${count(entries.length, "record")}`, "nothing would be checked: loosen it");
}

function unread(value: Json, paths: string[], context: Context): () => RecordedReply {
  return () => naming(paths, () => soleReply([value], context));
}

async function readEntries(paths: string[], settings: Settings, failure: Failure): Promise<Entry[]> {
  const streamed = settings.list ? undefined : streamSpans(paths);
  if (streamed) return importedEntries(streamed);
  const documents = await readDocuments(paths);
  return naming(paths, () => entriesOf(documents, settings, failure));
}

function entriesOf(documents: Json[], settings: Settings, failure: Failure): Entry[] {
  const { list } = settings;
  const items = itemsOf(documents);
  if (list) {
    return documents.flatMap((document) => {
      const records = valueAt(document, list);
      const keys = Object.keys(objectOf(document));
      if (!Array.isArray(records)) throw failure(`there is no list at "${list}"`, suggest(list, keys));
      const model = agentModel(document);
      return records.map((record) => ({ record, model }));
    });
  }
  const isTau2 = objectOf(items[0]).simulations !== undefined;
  const picksTrace = settings.trace !== undefined && settings.trace.trim() !== "record";
  // A "trace" setting reads the records as they are written, though spans must first be grouped.
  const imported = picksTrace ? readSpanExport(items) : isTau2 ? recognise(items) : readExport(items, "1");
  return imported ? importedEntries(imported) : items.map((record) => ({ record }));
}

function importedEntries(file: TraceFile): Entry[] {
  return agentTraces(file).map((trace) => ({ record: trace as unknown as Json, trace }));
}

const VERDICTS = new Map<Json, boolean>([[true, true], [false, false], [1, true], [0, false]]);

function caseId(value: Json): string | undefined {
  return typeof value === "number" && !Number.isFinite(value) ? undefined : nameOf(value);
}

function firstLine(error: unknown): string {
  return messageOf(error).split("\n")[0];
}
