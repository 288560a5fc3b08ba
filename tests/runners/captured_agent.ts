/** An agent whose code has `input`, `env` and `post(url, body, headers)`. */
export function agent(capture, code, more) {
  const prelude = `const { case: { input } } = await new Response(Deno.stdin.readable).json();
    const env = Deno.env.toObject();
    const post = (url, body, headers) => fetch(url, {
      method: "POST", headers: { "content-type": "application/json", ...headers },
      body: body instanceof Uint8Array || body instanceof ReadableStream ? body : JSON.stringify(body),
    });`;
  return { kind: "agent", capture, command: [Deno.execPath(), "eval", prelude + code], ...more };
}

export const CHAT =
  `const chat = (content, more) => post(env.OPENAI_BASE_URL + "/chat/completions", { messages: [{ role: "user", content }], ...more });`;
export const SPANS = `const span = (spanId, parentSpanId, fields) => ({
    traceId: "t", spanId, parentSpanId, name: spanId, startTimeUnixNano: "1", endTimeUnixNano: "2",
    attributes: Object.entries(fields).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  });
  const tool = (parent) => span("b", parent, { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": input });
  const batch = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
  const url = env.OTEL_EXPORTER_OTLP_ENDPOINT + "/v1/traces";
  const zipped = (body) => Response.json(body).body.pipeThrough(new CompressionStream("gzip"));`;
