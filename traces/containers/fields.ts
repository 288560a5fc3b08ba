import { integerOf, isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import type { LogRecord, Span, SpanEvent } from "../types.ts";
import { amountOf, decoded, nameOf, objectOf, objectsIn } from "../values.ts";
import { nanoseconds, timesOf } from "./times.ts";

/** A span's flag for a parent in another process. */
const REMOTE_PARENT = 0x200;
/** What OpenInference writes in place of content that it was told to hide. */
const HIDDEN = "__REDACTED__";

/** A span in OTLP's spelling, or in one of those that dumps use. */
export function readSpan(span: JsonObject, resource?: JsonObject, scope?: string): Span {
  const [trace, id] = idsOf(span);
  const parent = span.parentSpanId ?? span.parent_span_id ?? span.parent_id ?? span.parentId ?? span.parentSpanID ??
    span.ParentSpanId ?? span.parentSpanContext ?? span.parent;
  const { start, end, unfinished } = timesOf(span);
  const attributes = attributesOf(span.attributes ?? span.span_attributes ?? span.SpanAttributes ?? span.tags);
  // Phoenix moves this attribute into a field of the span.
  if (typeof span.span_kind === "string") attributes["openinference.span.kind"] ??= span.span_kind;
  const events = objectsIn(span.events ?? span.span_events).map((event) => ({
    name: nameOf(event.name ?? event.event_name),
    fields: attributesOf(event.attributes),
  }));
  const ids = identify(trace, id, isObject(parent) ? parent.spanId ?? parent.span_id : parent);
  return {
    trace: ids.trace,
    id: ids.id,
    parent: ids.parent,
    name: nameOf(span.name ?? span.span_name ?? span.SpanName) ?? "",
    scope: scope ?? nameOf(objectOf(span.scope ?? span.instrumentationScope ?? span.instrumentation_scope).name),
    start,
    end,
    attributes,
    resource: resource ?? attributesOf(objectOf(span.resource).attributes ?? span.resource),
    events,
    error: errorOf(span, attributes, events),
    unfinished,
    hasRemoteParent: ((amountOf(span.flags) ?? 0) & REMOTE_PARENT) !== 0 || isRemote(objectOf(parent)),
  };
}

function isRemote(context: JsonObject): boolean {
  return (context.is_remote ?? context.isRemote) === true;
}

/** What went wrong in a span whose status is an error. */
export function errorOf(span: JsonObject, attributes: JsonObject, events: SpanEvent[]): string | undefined {
  const status = objectOf(span.status);
  const code = status.code ?? status.status_code ?? span.status_code ?? span.StatusCode ?? span.status;
  const type = nameOf(attributes["error.type"]);
  if (code !== 2 && !(typeof code === "string" && /error$/i.test(code)) && type === undefined) return undefined;
  const thrown = events.findLast(({ name }) => name === "exception")?.fields;
  const message = status.message ?? status.description ?? span.status_message ?? span.StatusMessage;
  return nameOf(thrown?.["exception.message"]) ?? nameOf(message) ?? type ?? "the span's status is an error";
}

export function readLog(record: JsonObject): LogRecord {
  const [trace, span] = idsOf(record);
  const attributes = attributesOf(record.attributes);
  const name = nameOf(record.eventName) ?? nameOf(record.event_name) ?? nameOf(attributes["event.name"]);
  const fields = { ...attributes, ...objectOf(decoded(anyValue(record.body))) };
  const time = nanoseconds(record.timeUnixNano ?? record.time_unix_nano, 1) || nanoseconds(record.timestamp);
  return { trace, span, name, fields, time };
}

/** The trace id and the span id. */
export function idsOf(span: JsonObject): (string | undefined)[] {
  const ids = objectOf(span.context ?? span.spanContext ?? span.span_context ?? span);
  return [
    nameOf(ids.traceId ?? ids.trace_id ?? ids.traceID ?? ids.TraceId ?? span.trace_id ?? span["context.trace_id"]),
    nameOf(ids.spanId ?? ids.span_id ?? ids.spanID ?? ids.SpanId ?? span.span_id ?? span["context.span_id"] ?? span.id),
  ];
}

export function identify(trace?: Json, id?: Json, parent?: Json): Pick<Span, "trace" | "id" | "parent"> {
  if (!nameOf(trace) || !nameOf(id)) throw new Error("a span lacks its trace id or its span id");
  // Some exporters write zeros for no parent.
  const hasParent = !/^(0x)?0{16,}$/.test(nameOf(parent) ?? "");
  return { trace: nameOf(trace)!, id: nameOf(id)!, parent: hasParent ? nameOf(parent) : undefined };
}

/** Attributes by dotted name, from a list of `{key, value}` or from an object, flat or nested. */
export function attributesOf(written: Json | undefined): JsonObject {
  const attributes: JsonObject = Object.create(null);
  if (!Array.isArray(written)) flatten(objectOf(decoded(written)), "", attributes);
  else {
    for (const pair of written as (JsonObject | null)[]) {
      if (typeof pair?.key === "string") attributes[pair.key] = anyValue(pair.value);
    }
  }
  return attributes;
}

/** A nested value stays under its own name too, since a tool's arguments are one. */
function flatten(nested: JsonObject | Json[], prefix: string, attributes: JsonObject): void {
  for (const [key, value] of Object.entries(nested)) {
    const member = attributes[prefix + key] = anyValue(value);
    if (isObject(member) || Array.isArray(member)) flatten(member, `${prefix}${key}.`, attributes);
  }
}

/** Unwraps OTLP's `{stringValue}`, `{intValue}` and the like. A plain value stays as it is. */
function anyValue(value: Json | undefined): Json {
  const plain = (value as JsonObject | undefined)?.stringValue ?? value;
  if (plain !== value || !isObject(value)) return plain === HIDDEN ? null : plain ?? null;
  const keys = Object.keys(value);
  const type = keys.length === 1 ? /^(string|bool|bytes|int|double|array|kvlist)(?:V|_v)alue$/.exec(keys[0])?.[1] : "";
  const inner = value[keys[0]];
  if (type === "int" && /^-?\d+$/.test(nameOf(inner) ?? "")) return integerOf(nameOf(inner)!);
  if (type === "int" || type === "double") return Number.isFinite(Number(inner)) ? Number(inner) : inner;
  if (type === "array") return objectsIn(objectOf(inner).values).map(anyValue);
  if (type === "kvlist") {
    return Object.fromEntries(
      objectsIn(objectOf(inner).values).map((pair) => [nameOf(pair.key), anyValue(pair.value)]),
    );
  }
  return type ? inner : value;
}
