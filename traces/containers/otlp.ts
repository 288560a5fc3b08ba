import { isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import type { Batch, LogRecord, Span } from "../types.ts";
import { nameOf, objectOf, objectsIn } from "../values.ts";
import { attributesOf, readLog, readSpan } from "./fields.ts";

/** OTLP/JSON, of spans or logs, and Tempo's variant of it. Protobuf tools may write the keys in snake_case. */
export function otlp(value: JsonObject): Batch | undefined {
  const wrapped = [value.trace, value.result, value.data].find(isObject);
  const traced = value.resourceSpans ?? value.resource_spans ?? value.batches;
  const logged = value.resourceLogs ?? value.resource_logs;
  if (!Array.isArray(traced) && !Array.isArray(logged)) return wrapped && otlp(wrapped);
  const spans: Span[] = [];
  for (const group of objectsIn(traced)) {
    const resource = attributesOf(objectOf(group.resource).attributes);
    for (const scoped of objectsIn(scopesOf(group))) {
      const scope = nameOf(objectOf(scoped.scope ?? scoped.instrumentationLibrary).name);
      for (const span of objectsIn(scoped.spans)) spans.push(readSpan(span, resource, scope));
    }
  }
  const logs: LogRecord[] = objectsIn(logged)
    .flatMap((group) => objectsIn(group.scopeLogs ?? group.scope_logs))
    .flatMap((scoped) => objectsIn(scoped.logRecords ?? scoped.log_records))
    .map(readLog);
  return { format: value.batches ? "tempo" : "otlp", spans, logs };
}

function scopesOf(group: JsonObject): Json {
  return group.scopeSpans ?? group.scope_spans ?? group.instrumentationLibrarySpans ??
    group.instrumentation_library_spans;
}
