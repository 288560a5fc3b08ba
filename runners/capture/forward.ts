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
import { bodyOf, dialectOf } from "./read_exchanges.ts";
import type { Call, Exchange, Take, Upstream } from "./types.ts";

/** Headers that belong to one connection, or that carry or ask for credentials. */
const NOT_PASSED_ON =
  /^(host|connection|keep-alive|expect|transfer-encoding|content-(length|encoding)|accept-encoding|location|(set-)?cookie|(proxy-)?authorization|(x-)?api-key)$/;

interface Forwarded {
  request: Call;
  exchange?: Exchange;
  failure?: Error;
}

/** Sends an agent's calls to the provider, with its key, and passes each response on as it arrives. */
export function forwardTo(provider: Provider, target: AgentTarget, environment: Environment): (take: Take) => Upstream {
  const endpoint = endpointOf(provider, environment);
  const timeout_ms = provider.timeout_ms ?? target.timeout_ms;

  async function relay(request: Call, init: RequestInit, respond: (response: Response) => void): Promise<Forwarded> {
    const response = await fetch(endpoint.url(request.path), { ...init, redirect: "manual" });
    const { status, headers } = response;
    let agent: ReadableStreamDefaultController<Uint8Array> | undefined;
    const stream = new ReadableStream({
      start: (controller) => void (agent = controller),
      cancel: () => agent = undefined,
    });
    respond(new Response(response.body && stream, { status, headers: passedOn(headers) }));
    // Read to the end even if the agent stops listening: usage comes last.
    const bytes = await readStream(response.body, MAX_REPLY_BYTES, (chunk) => agent?.enqueue(chunk)).finally(() =>
      agent?.close()
    );
    const text = new TextDecoder().decode(bytes);
    const exchange = { request, status, type: headers.get("content-type") ?? "", text };
    const body = bodyOf(exchange);
    const failure = failureOf({ status, headers, text }, body, endpoint) ??
      (body === undefined && dialectOf(request) ? new Transient("its response was cut short") : undefined);
    // A replay has no use for a fault that the SDK went on to retry.
    const replayable = !(failure instanceof Transient) && /json|^text\/|^$/.test(exchange.type);
    return { request, failure, exchange: replayable ? exchange : undefined };
  }

  return ({ signal, fail }) => {
    const outcomes: Promise<Forwarded>[] = [];
    return {
      answer: (request, headers, bytes) =>
        new Promise((respond) => {
          const init = {
            method: request.method,
            headers: withKey(headers, endpoint),
            body: bytes.length > 0 ? bytes : null,
          };
          outcomes.push((async () => {
            try {
              await environment.awaitTurn(signal);
              const outcome = await withDeadline(timeout_ms, signal, (signal) =>
                relay(request, { ...init, signal }, respond));
              if (outcome.failure instanceof InputError && dialectOf(request)) {
                fail(outcome.failure);
              }
              return outcome;
            } catch (error) {
              const failure = new Error(networkReason(error));
              respond(
                Response.json({ error: { message: `Cannot call ${endpoint.name}: ${failure.message}` } }, {
                  status: 502,
                }),
              );
              return { request, failure };
            }
          })());
        }),

      async finish() {
        const all = await Promise.all(outcomes);
        // An agent that apologises for an outage has not answered the case.
        const failure = all.findLast(({ request }) => dialectOf(request))?.failure;
        if (failure) throw new Error(`Cannot call ${endpoint.name} for the agent: ${failure.message}`);
        return { exchanges: all.flatMap(({ exchange }) => exchange ?? []) };
      },
    };
  };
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
