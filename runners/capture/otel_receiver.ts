import { messageOf } from "../../base/model/errors.ts";
import { type Json, MAX_DEPTH, nestsTooDeep, parseExact } from "../../base/model/json.ts";
import { clip } from "../../base/model/text.ts";
import { runOfOtlp } from "../../traces/read_traces.ts";
import type { Environment } from "../environment.ts";
import { type AnyJson, listOf } from "../providers/model_api.ts";
import type { Recorder, Recording } from "./types.ts";

/** A span's flag for a parent in another process. */
const REMOTE_PARENT = 0x200;

const FLUSH = "shut its tracer provider down before it exits";

const MESSAGE_CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT";

/** Instrumentations leave messages, arguments and results out unless they are asked. */
const CONTENT_VARIABLES = {
  [MESSAGE_CONTENT]: "SPAN_ONLY",
  OTEL_SEMCONV_STABILITY_OPT_IN: "gen_ai_latest_experimental",
  ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE: "content",
};

/** Receives OTLP over HTTP, as protobuf or JSON. */
export function openReceiver(environment: Environment): () => Recorder {
  const unset = Object.entries(CONTENT_VARIABLES).filter(([name]) => environment.variables[name] === undefined);
  const content = Object.fromEntries(unset);
  // "true" belongs to the older conventions, so whoever sets it keeps those.
  if (environment.variables[MESSAGE_CONTENT] === "true") delete content.OTEL_SEMCONV_STABILITY_OPT_IN;
  return () => {
    const documents: Json[] = [];
    return {
      variables: (address) => ({ ...exportingTo(address), ...content }),

      async handle(request, path, body) {
        const signal = /^\/v1\/(traces|logs|metrics)$/.exec(path)?.[1];
        if (!signal || request.method !== "POST") return new Response(null, { status: 404 });
        const isJson = /json/i.test(request.headers.get("content-type") ?? "");
        if (signal !== "metrics") documents.push(await decode(signal, body, isJson));
        return isJson ? Response.json({}) : new Response("", { headers: { "content-type": "application/x-protobuf" } });
      },

      finish: (crashed) => recordingOf(documents, crashed),
    };
  };
}

function recordingOf(documents: Json[], crashed: boolean): Recording {
  const spans = documents.flatMap(spansIn);
  const run = runOfOtlp(documents);
  // A `final` step would repeat the answer, which is what the agent printed.
  const trace = run?.steps.filter(({ type }) => type !== "final") ?? [];
  if (!run || trace.every(({ type }) => type === "user")) {
    const reason = spans.length === 0
      ? `it sent no spans; let its OTLP/HTTP exporter read the OTEL_* variables, and ${FLUSH}`
      : "none of its spans is of a model or a tool; instrument its model calls and tools";
    return { problem: `Cannot capture the agent: ${reason}` };
  }
  const { output: _, ...unknown } = run.unknown ?? {};
  if (crashed) unknown.calls ??= "the agent ended before it could send all its spans";
  const stray = strayAmong(spans);
  const problem = stray
    ? `Cannot capture the agent: the span around "${stray.name}" never arrived, so others may be lost too; ${FLUSH}`
    : run.error && `Cannot get an answer from the agent: its spans say that the run failed: ${clip(run.error, 500)}`;
  const { usage, offered } = run;
  return { trace, usage, offered, unknown: Object.keys(unknown).length > 0 ? unknown : undefined, problem };
}

function exportingTo(address: string): Record<string, string> {
  const variables: Record<string, string> = {
    OTEL_SDK_DISABLED: "false",
    OTEL_TRACES_EXPORTER: "otlp",
    OTEL_TRACES_SAMPLER: "always_on",
    // What an agent has not sent when it is killed is lost.
    OTEL_BSP_SCHEDULE_DELAY: "20",
    OTEL_BSP_MAX_QUEUE_SIZE: "65536",
    // OpenInference spends attributes on each message, and the usual limit of 128 drops the oldest.
    OTEL_ATTRIBUTE_COUNT_LIMIT: "100000",
    OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT: "100000",
    OTEL_BLRP_SCHEDULE_DELAY: "100",
  };
  for (const signal of ["", "TRACES", "LOGS", "METRICS"]) {
    const prefix = `OTEL_EXPORTER_OTLP_${signal && `${signal}_`}`;
    variables[`${prefix}ENDPOINT`] = address + (signal && `/v1/${signal.toLowerCase()}`);
    variables[`${prefix}PROTOCOL`] = "http/protobuf";
  }
  return variables;
}

async function decode(signal: string, body: Uint8Array, isJson: boolean): Promise<Json> {
  try {
    const document = isJson
      ? parseExact(new TextDecoder().decode(body))
      : (await import("./otlp_protobuf.ts")).decodeOtlp(signal, body);
    if (nestsTooDeep(document)) throw new Error(`it nests over ${MAX_DEPTH} levels deep`);
    return document;
  } catch (error) {
    throw new Error(`what it sent to /v1/${signal} is not OTLP: ${messageOf(error)}`);
  }
}

function spansIn(document: AnyJson): AnyJson[] {
  return listOf(document?.resourceSpans).flatMap((group) => listOf(group?.scopeSpans))
    .flatMap((scoped) => listOf(scoped?.spans)).filter(Boolean);
}

/**
 * Spans are sent as they end, parents last. One with neither parent nor child here shows that the last batch was lost.
 * The top span of a whole trace may well name a parent that is elsewhere.
 */
function strayAmong(spans: AnyJson[]): AnyJson {
  const ids = new Set(spans.map((span) => span.spanId));
  const parents = new Set(spans.map((span) => span.parentSpanId));
  return spans.find(({ spanId, parentSpanId, flags }) =>
    /[^0]/.test(parentSpanId ?? "") && !ids.has(parentSpanId) && !parents.has(spanId) && !(flags & REMOTE_PARENT)
  );
}
