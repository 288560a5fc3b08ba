const EPOCH = 1_750_000_000_000_000_000n;

/** A flat span as SDKs dump them. Times are in milliseconds from an arbitrary start. */
export function span(id, parent, [start, end], attributes = {}, more = {}) {
  const time = (ms) => String(EPOCH + BigInt(ms) * 1_000_000n);
  const ids = { trace_id: "t1", span_id: id, parent_span_id: parent };
  return { ...ids, name: "span", start_time: time(start), end_time: time(end), attributes, ...more };
}

/** The attributes of a model call in the GenAI conventions. A part is text, or `[tool, args, id]`. */
export function chat(parts, [input, output] = [10, 2], asked = "Hello") {
  const part = (item) =>
    Array.isArray(item)
      ? { type: "tool_call", name: item[0], arguments: item[1], id: item[2] }
      : { type: "text", content: item };
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "m",
    "gen_ai.usage.input_tokens": input,
    "gen_ai.usage.output_tokens": output,
    "gen_ai.input.messages": JSON.stringify([{ role: "user", parts: [part(asked)] }]),
    "gen_ai.output.messages": parts && JSON.stringify([{ role: "assistant", parts: parts.map(part) }]),
  };
}

export function tool(name, args = {}, id = undefined) {
  return {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": name,
    "gen_ai.tool.call.id": id,
    "gen_ai.tool.call.arguments": JSON.stringify(args),
  };
}

/** Flat spans as one OTLP/JSON export. */
export function asOtlp(spans, resource = {}) {
  const pairs = (attributes) =>
    Object.entries(attributes).filter(([, value]) => value !== undefined).map(([key, value]) => ({
      key,
      value: typeof value === "number" ? { intValue: String(value) } : { stringValue: value },
    }));
  const converted = spans.map((span) => ({
    traceId: span.trace_id,
    spanId: span.span_id,
    parentSpanId: span.parent_span_id ?? "",
    name: span.name,
    startTimeUnixNano: span.start_time,
    endTimeUnixNano: span.end_time,
    attributes: pairs(span.attributes),
  }));
  return { resourceSpans: [{ resource: { attributes: pairs(resource) }, scopeSpans: [{ spans: converted }] }] };
}

export function toolsOf(trace) {
  return trace.steps.filter((step) => step.type === "tool");
}

export function modelsOf(trace) {
  return trace.steps.filter((step) => step.type === "model");
}
