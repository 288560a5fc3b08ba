import { tryJson } from "../../base/model/json.ts";

/** A Chat Completions body. `calls` is a list of `[name, arguments]`. */
export function completion(content, { calls = [], ...rest } = {}) {
  const tool_calls = calls.map(([name, args], i) => ({
    id: `call_${i}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  const message = { role: "assistant", content, ...calls.length > 0 && { tool_calls } };
  return {
    model: "loopback-1",
    choices: [{ index: 0, message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
    usage: { prompt_tokens: 10, completion_tokens: 5 },
    ...rest,
  };
}

/**
 * A model or service on loopback, stopped by `await using` or `stop()`. `answer(request, number)` gives a `Response`, a
 * JSON body, or the text of a completion; by default it echoes the last message. `request.gone` resolves when the
 * client hangs up or the server stops. With `tls`, a `{ cert, key }`, it speaks HTTPS.
 */
export function modelServer(answer = ({ body }) => body.messages.at(-1).content, tls) {
  const requests = [];
  const stopped = Promise.withResolvers();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {}, ...tls },
    async (incoming, { completed }) => {
      const { method, url } = incoming;
      const headers = Object.fromEntries(incoming.headers);
      const text = await incoming.text().catch(() => "");
      const gone = Promise.race([stopped.promise, completed.catch(() => {})]);
      const request = { method, url: new URL(url), headers, text, body: tryJson(text), gone };
      const reply = await answer(request, requests.push(request));
      if (reply instanceof Response) return reply;
      return Response.json(typeof reply === "string" ? completion(reply) : reply ?? null);
    },
  );
  const url = `${tls ? "https" : "http"}://127.0.0.1:${server.addr.port}`;
  let stopping;
  const stop = () => stopping ??= (stopped.resolve(), server.shutdown());
  return {
    url,
    requests,
    /** A provider for a suite that needs no key. */
    provider: { type: "openai-compatible", model: "loopback", base_url: `${url}/v1` },
    stop,
    [Symbol.asyncDispose]: stop,
  };
}
