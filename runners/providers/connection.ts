import type { HttpRequest } from "../../base/host/runtime/types.ts";
import { isObject, type JsonObject, MAX_DEPTH, nestsTooDeep, tryExact } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { clip } from "../../base/model/text.ts";
import type { Environment } from "../environment.ts";
import { openSender, type Received, Transient } from "../send.ts";
import { endpointOf } from "./endpoint.ts";
import { failureOf, missingModel } from "./failures.ts";

/** Reasoning models can think for minutes. */
const DEFAULT_TIMEOUT_MS = 120_000;

/** A response that is JSON, and tells of no failure. */
export interface Answered extends Pick<Received, "text" | "latency_ms"> {
  body: JsonObject;
}

/** The way to one provider. Whatever writes its requests, they all leave through here. */
export interface Connection {
  /** Completes "Cannot call …". */
  name: string;
  /** The request for this body, with the provider's `extra_body` merged in. */
  request(path: string, body: object): HttpRequest;
  /** Within the suite's rate limit, with time-outs and retries. */
  send(request: HttpRequest, signal: AbortSignal): Promise<Answered>;
}

/** Throws an `InputError` when the provider has no address, key or credentials. */
export async function connect(provider: Provider, environment: Environment): Promise<Connection> {
  const endpoint = endpointOf(provider, environment);
  const { name } = endpoint;
  const headers = { "content-type": "application/json", ...endpoint.headers };
  const authorize = endpoint.signs_in
    ? await (await import("./sign_in/sign_in.ts")).signIn(provider, endpoint, environment)
    : undefined;

  function read(received: Received): Answered {
    const { text, latency_ms } = received;
    const body = tryExact(text);
    if (nestsTooDeep(body)) throw new Error(`its response nests over ${MAX_DEPTH} levels deep`);
    const failure = missingModel(received, body, endpoint, provider) ?? failureOf(received, body, endpoint);
    if (failure) throw failure;
    if (!isObject(body)) throw new Transient(`its response is not JSON: "${clip(text, 200)}"`);
    return { body, text, latency_ms };
  }

  const timeout_ms = provider.timeout_ms ?? DEFAULT_TIMEOUT_MS;
  const pace = environment.pace.of(`${endpoint.url("")} ${provider.model}`);
  return {
    name,
    request: (path, body) => (
      {
        url: endpoint.url(path),
        method: "POST",
        headers,
        body: JSON.stringify(merged(body, provider.extra_body ?? {})),
      }
    ),
    send: openSender(environment, { name, timeout_ms, repeatable: true, pace, authorize, read }),
  };
}

/** Mappings are merged at every depth, so that one setting does not erase its neighbours. Anything else is replaced. */
function merged(base: unknown, extra: unknown): unknown {
  if (!isObject(base) || !isObject(extra)) return extra;
  const members = Object.entries(extra).map(([key, value]) => [key, merged(base[key], value)]);
  return { ...base, ...Object.fromEntries(members) };
}
