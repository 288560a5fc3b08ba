import { isObject, type JsonObject } from "../../base/model/json.ts";
import { clip } from "../../base/model/text.ts";
import { messagesIn } from "../messages.ts";
import type { Batch, Span } from "../types.ts";
import { decoded, objectOf, objectsIn } from "../values.ts";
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
  return isFlat ? { format: "langfuse", spans: listed.map(spanOf) } : undefined;
}

function isObservation({ type, startTime }: JsonObject): boolean {
  return typeof type === "string" && startTime !== undefined;
}

/** With the attributes under which Langfuse's SDKs send the same fields over OTLP. */
function spanOf(observation: JsonObject): Span {
  const { type, input, output, model, usage, usageDetails, costDetails, calculatedTotalCost } = observation;
  const metadata = objectOf(decoded(observation.metadata));
  const own = { parentId: observation.parentObservationId, attributes: metadata.attributes ?? {} };
  const span = readSpan({ ...observation, ...own }, attributesOf(metadata.resourceAttributes));
  const fields = {
    type,
    input,
    output,
    "model.name": model,
    usage_details: Object.keys(objectOf(usageDetails)).length > 0 ? usageDetails : usage,
    cost_details: { total: objectOf(costDetails).total ?? calculatedTotalCost },
  };
  for (const [key, value] of Object.entries(fields)) span.attributes[`langfuse.observation.${key}`] = value;
  return span;
}

/** An export can be filtered, while the trace's own input still shows the calls since the user last spoke. */
function requireObserved(trace: JsonObject, observations: JsonObject[]): void {
  const messages = messagesIn(trace.input, "user");
  const since = messages.slice(messages.findLastIndex(({ role, text }) => role === "user" && text) + 1);
  const calls = since.flatMap((message) => message.calls);
  const words = new Set(calls.length > 0 ? JSON.stringify(observations).split(/[\\"]+/) : []);
  const missing = calls.filter(({ id, name }) => !words.has(id ?? name ?? "")).map(({ name }) => `"${name}"`);
  if (missing.length > 0) {
    throw new Error(`its messages call ${clip(missing.join(", "), 200)}, which no Langfuse observation records`);
  }
}
