import { isObject, type JsonObject } from "../../base/model/json.ts";
import type { Batch } from "../types.ts";
import { decoded, objectsIn } from "../values.ts";
import { idsOf, readLog, readSpan } from "./fields.ts";

/** One flat span or log record, as an SDK prints it, or a `spans` list of them. */
export function spanDump(value: JsonObject): Batch | undefined {
  const listed = objectsIn(value.spans).map((span) => ({ trace_id: value.trace_id ?? value.traceId, ...span }));
  if (listed.length > 0 && isSpan(listed[0])) return { format: "spans", spans: listed.map((span) => readSpan(span)) };
  if (isLog(value)) return { format: "spans", spans: [], logs: [readLog(value)] };
  return isSpan(value) ? { format: "spans", spans: [readSpan(value)] } : undefined;
}

/** A row of a CloudWatch Logs export, which wraps one flat span or log record. */
export function cloudWatch(value: JsonObject): Batch | undefined {
  const inner = decoded(value.raw_otel_json ?? value["@message"]);
  return isObject(inner) ? { spans: [], ...spanDump(inner), format: "cloudwatch" } : undefined;
}

function isSpan(value: JsonObject): boolean {
  const [trace, span] = idsOf(value);
  // Logged replies and conversations often carry the ids of their trace as well.
  const isTranscript = (value.trace ?? value.messages ?? value.role) !== undefined;
  return trace !== undefined && span !== undefined && !isTranscript && (value.attributes ?? value.name) !== undefined;
}

function isLog(value: JsonObject): boolean {
  const { timeUnixNano, observedTimeUnixNano, observed_timestamp, severityNumber, severity_number } = value;
  return (timeUnixNano ?? observedTimeUnixNano ?? observed_timestamp ?? severityNumber ?? severity_number) !==
    undefined;
}
