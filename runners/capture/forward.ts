import { networkReason } from "../../base/host/network.ts";
import { MAX_REPLY_BYTES, readStream } from "../../base/host/streams.ts";
import { withDeadline } from "../../base/host/waiting.ts";
import { InputError } from "../../base/model/errors.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { AgentTarget } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import { type Endpoint, endpointOf } from "../providers/endpoint.ts";
import { failureOf } from "../providers/failures.ts";
import { Transient } from "../send.ts";
import { apiOf, bodyOf } from "./read_exchanges.ts";
import type { ApiRequest, Exchange, OpenUpstream } from "./types.ts";

/** Headers that belong to one connection, or that carry or ask for credentials. */
const NOT_PASSED_ON =
  /^(host|connection|keep-alive|expect|transfer-encoding|content-(length|encoding)|accept-encoding|location|(set-)?cookie|(proxy-)?authorization|(x-)?api-key)$/;

type Respond = (response: Response) => void;

interface Forwarded {
  request: ApiRequest;
  exchange?: Exchange;
  failure?: Error;
}

/** Sends an agent's calls to the provider, with its key, and passes each response on as it arrives. */
export function forwardTo(provider: Provider, target: AgentTarget, environment: Environment): OpenUpstream {
  const endpoint = endpointOf(provider, environment);
  const timeout_ms = provider.timeout_ms ?? target.timeout_ms;

  async function relay(request: ApiRequest, init: RequestInit, respond: Respond): Promise<Forwarded> {
    const response = await fetch(endpoint.url(request.path), { ...init, redirect: "manual" });
    const { status, headers } = response;
    const text = await streamToAgent(response, respond);
    const exchange = { request, status, type: headers.get("content-type") ?? "", text };
    const body = bodyOf(exchange);
    const failure = failureOf({ status, headers, text }, body, endpoint) ??
      (body === undefined && apiOf(request) ? new Transient("its response was cut short") : undefined);
    // A replay has no use for a fault that the SDK went on to retry.
    const replayable = !(failure instanceof Transient) && /json|^text\/|^$/.test(exchange.type);
    return { request, failure, exchange: replayable ? exchange : undefined };
  }

  return ({ signal, fail }) => {
    const outcomes: Promise<Forwarded>[] = [];

    async function forward(request: ApiRequest, init: RequestInit, respond: Respond): Promise<Forwarded> {
      const send = (deadline: AbortSignal) => relay(request, { ...init, signal: deadline }, respond);
      try {
        await environment.awaitTurn(signal);
        const outcome = await withDeadline(timeout_ms, signal, send);
        if (outcome.failure instanceof InputError && apiOf(request)) fail(outcome.failure);
        return outcome;
      } catch (error) {
        const reason = networkReason(error);
        respond(Response.json({ error: { message: `Cannot call ${endpoint.name}: ${reason}` } }, { status: 502 }));
        return { request, failure: new Error(reason) };
      }
    }

    return {
      answer(request, headers, bytes) {
        const init = { method: request.method, headers: withKey(headers, endpoint), body: bytes.length ? bytes : null };
        return new Promise((respond) => outcomes.push(forward(request, init, respond)));
      },

      async finish() {
        const all = await Promise.all(outcomes);
        // An agent that apologises for an outage has not answered the case.
        const failure = all.findLast(({ request }) => apiOf(request))?.failure;
        if (failure) throw new Error(`Cannot call ${endpoint.name} for the agent: ${failure.message}`);
        return { exchanges: all.flatMap(({ exchange }) => exchange ?? []) };
      },
    };
  };
}

/** Reads to the end even if the agent stops listening, because usage comes last. */
async function streamToAgent({ status, headers, body }: Response, respond: Respond): Promise<string> {
  let agent: ReadableStreamDefaultController<Uint8Array> | undefined;
  const stream = new ReadableStream({
    start: (controller) => void (agent = controller),
    cancel: () => agent = undefined,
  });
  respond(new Response(body && stream, { status, headers: passedOn(headers) }));
  const reading = readStream(body, MAX_REPLY_BYTES, (chunk) => agent?.enqueue(chunk));
  return new TextDecoder().decode(await reading.finally(() => agent?.close()));
}

function passedOn(headers: Headers): Record<string, string> {
  return Object.fromEntries([...headers].filter(([name]) => !NOT_PASSED_ON.test(name)));
}

function withKey(sent: Headers, endpoint: Endpoint): Record<string, string> {
  const { "x-api-key": key, ...headers } = { ...passedOn(sent), ...endpoint.headers };
  // The SDK chooses the version of Anthropic's API, and with it the header that holds the key.
  if (sent.has("anthropic-version")) headers["anthropic-version"] = sent.get("anthropic-version")!;
  if (key === undefined) return headers;
  const asBearer = sent.has("anthropic-version") && sent.has("authorization") && !sent.has("x-api-key");
  return asBearer ? { authorization: `Bearer ${key}`, ...headers } : { ...headers, "x-api-key": key };
}
