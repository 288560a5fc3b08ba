import type { Span } from "../types.ts";

const EVENT_NAME = /^((?:tool|backend)\..+)\.(start|success|error|retry|finish|new_?[tT]oken)(?:-\d+)?$/;

/**
 * BeeAI's instrumentation writes a span for each event of a call, such as `tool.search.wikipedia.start` and then
 * `.success`. The first stands for the call, and takes over what the others say.
 */
export function joinBeeAiEvents(spans: Span[]): Span[] {
  const started = new Map<string, Span>();
  for (const span of spans) {
    const kind = span.attributes["openinference.span.kind"];
    if (kind !== "TOOL" && kind !== "LLM") continue;
    const [, emitter, event] = EVENT_NAME.exec(span.name) ?? [];
    if (!emitter) continue;
    const call = event === "start" ? undefined : started.get(emitter);
    if (call) {
      call.end = span.start;
      call.error = event === "success" ? undefined : span.error ?? call.error;
      if (kind === "TOOL") call.attributes["output.value"] ??= span.attributes["output.value"];
      span.attributes = {};
      continue;
    }
    started.set(emitter, span);
    if (kind !== "TOOL") continue;
    span.attributes["tool.name"] ??= emitter.split(".").at(-1)!;
    span.attributes["input.value"] ??= span.attributes["tool.parameters"];
  }
  return spans;
}
