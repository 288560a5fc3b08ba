import {
  asText,
  isObject,
  type Json,
  type JsonObject,
  MAX_DEPTH,
  nestsTooDeep,
  pathKeys,
  valueAt,
} from "../base/model/json.ts";
import type { RawReply, Reply, ResponsePaths, Usage } from "../base/model/sample.ts";
import { clip } from "../base/model/text.ts";
import { unknownInSteps } from "./printed_steps.ts";

/** A `trace_path` of `null` says that the document has no trace. */
type Paths = Omit<ResponsePaths, "trace_path"> & { trace_path?: string | null };

/** The reason is its `cause` too, for a caller that words the rest itself. */
export function unreadableReply(reason: string): Error {
  return new Error(`Cannot read the reply: ${reason}`, { cause: reason });
}

/** Reads `{output, trace, usage}`, or the same parts at other paths. The empty path is the whole document. */
export function readReply(json: Json, paths: Paths = {}): RawReply {
  const { output_path = "output" } = paths;
  const output = valueAt(json, output_path);
  if (output === undefined || output === null) {
    const keys = isObject(json) ? `; its keys are ${clip(Object.keys(json).join(", "), 200) || "none"}` : "";
    throw unreadableReply(`it has nothing at "${output_path}"${keys}`);
  }
  const reply: RawReply = asOutput(output);
  return readEvidence(json, paths, reply);
}

/** What a function returned: a reply as an agent prints it, or else the output. */
export function readReturned(json: Json): RawReply {
  if (json === null) throw new Error("it returned nothing");
  return readReply(isObject(json) && "output" in json ? json : { output: json });
}

/** Adds to `reply` the trace, usage and state that the document holds. */
export function readEvidence(json: Json, paths: Paths, reply: RawReply): RawReply {
  const { output_path = "output", trace_path = "trace", usage_path = "usage" } = paths;
  const trace = trace_path === null ? undefined : valueAt(json, trace_path) ?? undefined;
  if (trace !== undefined && !Array.isArray(trace)) {
    throw unreadableReply(`"${trace_path}" must be a list of steps`);
  }
  reply.trace = trace;
  reply.usage = readUsage(valueAt(json, usage_path));
  if (isObject(json) && json.state !== undefined) {
    if (nestsTooDeep(json.state)) throw unreadableReply(`its "state" nests over ${MAX_DEPTH} levels deep`);
    reply.state = json.state;
  }
  const unknown = trace &&
    unknownInSteps(trace, reply.output, besides(json, [output_path, trace_path!, "input", "usage"]));
  if (unknown) reply.unknown = unknown;
  return reply;
}

/** The members of a document that none of these paths leads into. */
function besides(json: Json, paths: string[]): JsonObject | undefined {
  if (!isObject(json)) return undefined;
  const read = paths.map((path) => pathKeys(path)[0]);
  const others = Object.keys(json).filter((key) => !read.includes(key));
  return others.length > 0 ? Object.fromEntries(others.map((key) => [key, json[key]])) : undefined;
}

/** Text is the output as it is. Any other value is spelt as JSON, and marked. */
export function asOutput(value: unknown): Pick<Reply, "output" | "output_is_json"> {
  return typeof value === "string" ? { output: value } : { output: asText(value), output_is_json: true };
}

/** Usage in any of its usual spellings. A figure that is no amount stays unknown. */
export function readUsage(json: unknown): Usage | undefined {
  if (!isObject(json)) return undefined;
  const input_tokens = amount(json.inputTokens ?? json.input_tokens ?? json.prompt_tokens);
  const output_tokens = amount(json.outputTokens ?? json.output_tokens ?? json.completion_tokens);
  const cost_usd = amount(json.costUsd ?? json.cost_usd ?? json.cost);
  const usage: Usage = {};
  if (input_tokens !== undefined) usage.input_tokens = input_tokens;
  if (output_tokens !== undefined) usage.output_tokens = output_tokens;
  if (cost_usd !== undefined) usage.cost_usd = cost_usd;
  return (input_tokens ?? output_tokens ?? cost_usd) === undefined ? undefined : usage;
}

export function amount(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && value < Infinity ? value : undefined;
}
