import { asText, isObject, type Json, type JsonObject } from "../base/model/json.ts";
import type { RawReply, ResponsePaths, Step } from "../base/model/sample.ts";
import { unknownInSteps } from "./printed_steps.ts";
import { asOutput, readReply } from "./read_reply.ts";
import { toolSignIn } from "./tool_signs.ts";

/** Where other tools keep the steps of a run, beside its `output`. */
const OTHERS_STEPS =
  /^(messages|attributes|spans|observations|(intermediate_?)?steps|child_runs|parentObservationId)$/i;

/** Reads driftgate's own two layouts, an agent's reply and a list of steps. Anything else gives nothing. */
export function nativeReply(documents: Json[], paths: ResponsePaths = {}): RawReply | undefined {
  const [first] = documents;
  if (documents.length === 1 && isObject(first) && (isReply(first) || areCustom(paths))) return readReply(first, paths);
  const steps = documents.length === 1 && Array.isArray(first) ? first : documents;
  if (!steps.some(isStep)) return undefined;
  const final = steps.findLast((step) => isObject(step) && step.type === "final") as JsonObject | undefined;
  if (final?.output === undefined) throw new Error('its steps do not end in a "final" step with an "output"');
  const reply = asOutput(final.output);
  return { ...reply, trace: steps, unknown: unknownInSteps(steps, reply.output) };
}

/** A response of the Responses API, a logged conversation, a flat span and others' exports can have an `output` too. */
function isReply(value: JsonObject): boolean {
  if (value.output === undefined) return false;
  if ((value.trace ?? undefined) !== undefined) return true;
  const isItem = (item: Json): boolean => isObject(item) && /^(message|reasoning|.*_call)$/.test(asText(item.type));
  const hasItems = Array.isArray(value.output) && value.output.some(isItem);
  return !hasItems && !isStep(value) && !Object.keys(value).some((key) => OTHERS_STEPS.test(key)) &&
    !toolSignIn(value, /^output$/);
}

function isStep(value: Json): boolean {
  if (!isObject(value)) return false;
  // LangChain has messages of the type "tool".
  const isMessage = value.role !== undefined || value.content !== undefined || value.data !== undefined;
  return value.type === "final" || ((value.type === "model" || value.type === "tool") && !isMessage);
}

function areCustom({ output_path = "output", trace_path = "trace" }: ResponsePaths): boolean {
  return output_path !== "output" || trace_path !== "trace";
}

/** Tells a chat message from a step: a reply's `trace` may hold either. */
export function hasRole(step: unknown): boolean {
  return isObject(step) && step.role !== undefined && !isStepType(step.type);
}

export function isStepType(type: unknown): type is Step["type"] {
  return type === "user" || type === "model" || type === "tool" || type === "final";
}
