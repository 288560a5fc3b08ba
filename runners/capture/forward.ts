import { fetchUrl, networkReason } from "../../base/host/network.ts";
import { MAX_REPLY_BYTES, readStream } from "../../base/host/streams.ts";
import { withDeadline } from "../../base/host/waiting.ts";
import { InputError } from "../../base/model/errors.ts";
import type { Provider } from "../../base/model/provider.ts";
import { API_KEY_HEADER } from "../../base/secrets/names.ts";
import type { ProgramTarget } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import { type Endpoint, endpointOf } from "../providers/endpoint.ts";
import { failureOf } from "../providers/failures.ts";
import { Transient } from "../send.ts";
import { apiOf, bodyOf } from "./exchange.ts";
import type { ApiRequest, Exchange, IncomingCall, OpenUpstream, Sdk } from "./types.ts";

/** Headers that belong to one connection, or that carry or ask for credentials. */
const NOT_PASSED_ON =
  /^(host|connection|keep-alive|expect|transfer-encoding|content-(length|encoding)|accept-encoding|location|(set-)?cookie|proxy-authorization)$/;

type Respond = (response: Response) => void;

interface Forwarded {
  request: ApiRequest;
  endpoint: Endpoint;
  exchange?: Exchange;
  failure?: Error;
}

/** Sends an agent's calls to the provider, with its key, and passes each response on as it arrives. */
export function forwardTo(
  providers: Map<Sdk, Provider>,
  target: ProgramTarget,
  environment: Environment,
): OpenUpstream {
  const endpoints = new Map(Array.from(providers, ([sdk, provider]) => [sdk, endpointOf(provider, environment)]));
  for (const { name, signs_in } of endpoints.values()) {
    if (!signs_in) continue;
    const help = 'set AZURE_OPENAI_API_KEY, or use "capture: otel"';
    throw new InputError({ message: `Cannot capture calls to ${name}: the proxy needs a key`, help });
  }

  return ({ signal, fail }) => {
    const outcomes: Promise<Forwarded>[] = [];

    async function forward(call: IncomingCall, respond: Respond): Promise<Forwarded> {
      const { sdk, request } = call;
      const endpoint = endpoints.get(sdk)!;
      const timeout_ms = providers.get(sdk)!.timeout_ms ?? target.timeout_ms;
      try {
        await environment.awaitTurn(signal);
        const outcome = await withDeadline(timeout_ms, signal, (deadline) => relay(call, endpoint, respond, deadline));
        if (outcome.failure instanceof InputError && apiOf(request)) fail(outcome.failure);
        return outcome;
      } catch (error) {
        const reason = networkReason(error);
        respond(Response.json({ error: { message: `Cannot call ${endpoint.name}: ${reason}` } }, { status: 502 }));
        return { request, endpoint, failure: new Error(reason) };
      }
    }

    return {
      answer: (call) => new Promise((respond) => outcomes.push(forward(call, respond))),

      async finish() {
        const all = await Promise.all(outcomes);
        // An agent that apologises for an outage has not answered the case.
        const last = all.findLast(({ request }) => apiOf(request));
        const problem = last?.failure && `Cannot call ${last.endpoint.name} for the agent: ${last.failure.message}`;
        return { exchanges: all.flatMap(({ exchange }) => exchange ?? []), problem };
      },
    };
  };
}

async function relay(
  call: IncomingCall,
  endpoint: Endpoint,
  respond: Respond,
  signal: AbortSignal,
): Promise<Forwarded> {
  const { request, bytes } = call;
  const response = await fetchUrl(endpoint.url(request.path), {
    method: request.method,
    headers: withKey(call.headers, endpoint),
    body: bytes.length > 0 ? bytes : null,
    redirect: "manual",
    signal,
  });
  const { status, headers } = response;
  const text = await streamToAgent(response, respond);
  const exchange = { request, status, type: headers.get("content-type") ?? "", text };
  const body = bodyOf(exchange);
  const failure = failureOf({ status, headers, text }, body, endpoint) ??
    (body === undefined && apiOf(request) ? new Transient("its response was cut short") : undefined);
  // A replay has no use for a fault that the SDK went on to retry.
  const replayable = !(failure instanceof Transient) && /json|^text\/|^$/.test(exchange.type);
  return { request, endpoint, failure, exchange: replayable ? exchange : undefined };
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
  return Object.fromEntries([...headers].filter(([name]) => !NOT_PASSED_ON.test(name) && !API_KEY_HEADER.test(name)));
}

function withKey(sent: Headers, endpoint: Endpoint): Record<string, string> {
  const { "x-api-key": key, ...headers } = { ...passedOn(sent), ...endpoint.headers };
  // The SDK chooses the version of Anthropic's API, and with it the header that holds the key.
  if (sent.has("anthropic-version")) headers["anthropic-version"] = sent.get("anthropic-version")!;
  if (key === undefined) return headers;
  const asBearer = sent.has("anthropic-version") && sent.has("authorization") && !sent.has("x-api-key");
  return asBearer ? { authorization: `Bearer ${key}`, ...headers } : { ...headers, "x-api-key": key };
}
