import type { JsonObject } from "../../base/model/json.ts";
import type { Batch, Span } from "../types.ts";
import { amountOf, nameOf, objectOf, objectsIn } from "../values.ts";
import { attributesOf, errorOf, identify } from "./fields.ts";

/** What Jaeger's UI and query API give: `{data: [trace]}`, or one such trace. */
export function jaeger(value: JsonObject): Batch | undefined {
  const traces = Array.isArray(value.data) ? objectsIn(value.data) : [value];
  if (!traces.some((trace) => objectsIn(trace.spans).some((span) => span.operationName !== undefined))) {
    return undefined;
  }
  const spans = traces.flatMap((trace) => {
    const resources = new Map(
      Object.entries(objectOf(trace.processes)).map(([id, service]) => [id, resourceOf(objectOf(service))]),
    );
    return objectsIn(trace.spans).map((span) => readSpan(span, resources.get(nameOf(span.processID) ?? "")));
  });
  return { format: "jaeger", spans };
}

function resourceOf(service: JsonObject): JsonObject {
  return { "service.name": service.serviceName ?? null, ...attributesOf(service.tags) };
}

function readSpan(span: JsonObject, resource?: JsonObject): Span {
  const references = objectsIn(span.references).filter(({ traceID = span.traceID }) => traceID === span.traceID);
  const parent = references.find(({ refType }) => refType === "CHILD_OF") ?? references[0];
  const attributes = attributesOf(span.tags);
  const [start, duration] = [span.startTime, span.duration].map((time) =>
    BigInt(Math.round(amountOf(time) ?? 0)) * 1000n
  );
  const events = objectsIn(span.logs).map((log) => {
    const fields = attributesOf(log.fields);
    return { name: nameOf(fields.event), fields };
  });
  const code = attributes.error === true ? "ERROR" : attributes["otel.status_code"];
  return {
    ...identify(span.traceID, span.spanID, parent?.spanID ?? span.parentSpanID),
    name: nameOf(span.operationName) ?? "",
    scope: nameOf(attributes["otel.scope.name"] ?? attributes["otel.library.name"]),
    start,
    end: start + duration,
    attributes,
    resource,
    events,
    error: errorOf({ status: { code, message: attributes["otel.status_description"] } }, attributes, events),
  };
}
