import { isObject, type JsonObject } from "../../base/model/json.ts";
import { clip } from "../../base/model/text.ts";
import { messagesIn, sinceUser } from "../messages.ts";
import type { Batch, Span } from "../types.ts";
import { amountOf, decoded, nameOf, objectOf, objectsIn } from "../values.ts";
import { attributesOf, readSpan } from "./fields.ts";

/** A Langfuse trace with its observations, a page of observations, or one of them. */
export function langfuse(value: JsonObject): Batch | undefined {
  if (Array.isArray(value.observations)) {
    if (!value.observations.every(isObject)) {
      throw new Error("its observations are only ids; fetch the trace by its id");
    }
    if (!value.observations.some(isObservation)) return undefined;
    const trace = objectOf(value.trace ?? value);
    requireObserved(trace, value.observations);
    return { format: "langfuse", spans: value.observations.map((one) => spanOf({ traceId: trace.id, ...one })) };
  }
  const listed = value.data === undefined ? [value] : objectsIn(value.data);
  const isFlat = listed.some((one) => isObservation(one) && one.parentObservationId !== undefined);
  if (!isFlat) return undefined;
  const { cursor, totalItems } = objectOf(value.meta);
  const page = { hasNext: nameOf(cursor) !== undefined, rows: amountOf(totalItems) };
  return { format: "langfuse", spans: listed.map(spanOf), page };
}

function isObservation({ type, startTime }: JsonObject): boolean {
  return typeof type === "string" && startTime !== undefined;
}

/** With the attributes under which Langfuse's SDKs send the same fields over OTLP. */
function spanOf(observation: JsonObject): Span {
  const { type, input, output, model, usage, usageDetails, costDetails, calculatedTotalCost } = observation;
  const metadata = objectOf(decoded(observation.metadata));
  const { parentObservationId: parentId, traceId, level, statusMessage } = observation;
  const own = { parentId, attributes: metadata.attributes ?? {}, status: { code: level, message: statusMessage } };
  const span = readSpan({ ...observation, ...own }, attributesOf(metadata.resourceAttributes));
  // The parent of a top observation may be the trace itself.
  span.hasRemoteParent = observation.isRootObservation === true || parentId === `t-${nameOf(traceId)}`;
  const calls = [observation.toolCalls].flat().map(decoded).filter(isObject);
  const fields = {
    type,
    input,
    // An export may leave out the output, and still list the calls in it.
    output: output ?? (calls.length > 0 ? { tool_calls: calls } : null),
    "model.name": model,
    usage_details: Object.keys(objectOf(usageDetails)).length > 0 ? usageDetails : usage,
    cost_details: { total: objectOf(costDetails).total ?? calculatedTotalCost },
  };
  for (const [key, value] of Object.entries(fields)) span.attributes[`langfuse.observation.${key}`] = value;
  return span;
}

/** An export can be filtered, while the trace's own input still shows the calls since the user last spoke. */
function requireObserved(trace: JsonObject, observations: JsonObject[]): void {
  const calls = sinceUser(messagesIn(trace.input, "user")).flatMap((message) => message.calls);
  const words = new Set(calls.length > 0 ? JSON.stringify(observations).split(/[\\"]+/) : []);
  const missing = calls.filter(({ id, name }) => !words.has(id ?? name ?? "")).map(({ name }) => `"${name}"`);
  if (missing.length > 0) {
    throw new Error(`its messages call ${clip(missing.join(", "), 200)}, which no Langfuse observation records`);
  }
}
