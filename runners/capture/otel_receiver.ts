import { messageOf } from "../../base/model/errors.ts";
import { type Json, MAX_DEPTH, nestsTooDeep } from "../../base/model/json.ts";
import { totalUsage } from "../../base/model/sample.ts";
import { tracesOfOtlp } from "../../traces/read_traces.ts";
import type { Environment } from "../environment.ts";
import { type AnyJson, listOf } from "../providers/model_api.ts";
import type { Recorder } from "./types.ts";

/** A span's flag for a parent in another process. */
const REMOTE_PARENT = 0x200;

const FLUSH = "shut its tracer provider down before it exits";

/** Receives OTLP over HTTP, as protobuf or JSON. */
export function openReceiver(environment: Environment): () => Recorder {
  const { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT = "true" } = environment.variables;
  return () => {
    const documents: Json[] = [];
    return {
      variables: (address) => ({ ...exportingTo(address), OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT }),

      async handle(request, path, body) {
        const signal = /^\/v1\/(traces|logs|metrics)$/.exec(path)?.[1];
        if (!signal || request.method !== "POST") return new Response(null, { status: 404 });
        const isJson = /json/i.test(request.headers.get("content-type") ?? "");
        if (signal !== "metrics") documents.push(await decode(signal, body, isJson));
        return isJson ? Response.json({}) : new Response("", { headers: { "content-type": "application/x-protobuf" } });
      },

      finish() {
        const spans = documents.flatMap(spansIn);
        const traces = tracesOfOtlp(documents);
        const failure = (reason: string): Error => new Error(`Cannot capture the agent: ${reason}`);
        if (traces.length === 0) {
          throw failure(
            spans.length === 0
              ? `it sent no spans; let its OTLP/HTTP exporter read the OTEL_* variables, and ${FLUSH}`
              : "none of its spans is of a model, a tool or an agent; instrument its model calls and tools",
          );
        }
        const stray = strayAmong(spans);
        if (stray) throw failure(`the span around "${stray.name}" never arrived, so others may be lost too; ${FLUSH}`);
        const withModels = traces.filter(({ steps }) => steps.some(({ type }) => type === "model"));
        return { trace: traces.flatMap(({ steps }) => steps), usage: totalUsage(withModels) };
      },
    };
  };
}

function exportingTo(address: string): Record<string, string> {
  const variables: Record<string, string> = {
    OTEL_SDK_DISABLED: "false",
    OTEL_TRACES_EXPORTER: "otlp",
    OTEL_TRACES_SAMPLER: "always_on",
    OTEL_BSP_SCHEDULE_DELAY: "100",
    OTEL_BSP_MAX_QUEUE_SIZE: "65536",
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
      ? JSON.parse(new TextDecoder().decode(body))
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
