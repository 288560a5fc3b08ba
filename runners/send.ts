import { exchange, networkReason, whyUnreachable } from "../base/host/network.ts";
import type { HttpRequest, HttpResponse } from "../base/host/runtime/types.ts";
import { TooLarge, UNPACKED_ENCODING } from "../base/host/streams.ts";
import { millisecondsSince, orAbort, sleep, withDeadline } from "../base/host/waiting.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import { clip } from "../base/model/text.ts";
import type { Environment } from "./environment.ts";
import type { ServicePace } from "./pace.ts";

const MAX_ATTEMPTS = 5;
const MAX_REDIRECTS = 5;
const FAULT_WAIT_MS = 250;
const RATE_LIMIT_WAIT_MS = 1000;
/** A longer `Retry-After` is not waited for: the sample is an error, which `--resume` takes again. */
const MAX_WAIT_MS = 120_000;
/** After so many samples in a row could not connect, the rest would only fail as slowly. */
const MAX_UNREACHED = 16;
/** In Deno's words, and in Node's. */
const BAD_CERTIFICATE = /(peer|signed|first|issuer) certificate|certificate has expired|certificate's altnames/;

/** The response that ends a request's redirects. */
export interface Received extends HttpResponse {
  latency_ms: number;
  /** Where on the same origin the result of the request can be fetched. */
  see_other?: string;
}

/** A failure after which the same request may succeed. */
export class Transient extends Error {
  constructor(reason: string, readonly received?: Pick<Received, "status" | "headers">) {
    super(reason);
  }
}

/** No connection was made, so the service cannot have acted. */
class Unreached extends Transient {}

/** A server that a suite calls. */
interface Service<T> {
  /** Completes "Cannot call …". */
  name: string;
  timeout_ms: number;
  /** A request that may have arrived can be sent again. */
  repeatable: boolean;
  /** Of a model, whose answers and refusals set the pace. */
  pace?: ServicePace;
  /** Adds to each attempt what expires, such as a signature. */
  authorize?(request: HttpRequest, signal: AbortSignal): Promise<HttpRequest>;
  /** Throws a `Transient` to try again, an `InputError` to stop the run, or an `Error` with the reason. */
  read(received: Received): T;
}

/** Sends requests to one service, within the suite's rate limit, with time-outs and retries. */
export function openSender<T>(
  environment: Environment,
  service: Service<T>,
): (request: HttpRequest, signal: AbortSignal) => Promise<T> {
  let unreached = 0;
  // Only a connection that is tried before the request shows that the service cannot have acted.
  let tryConnection = !service.repeatable;

  async function attempt(request: HttpRequest, signal: AbortSignal): Promise<T> {
    await environment.awaitTurn(signal);
    const flight = await service.pace?.start(signal);
    const authorized = await service.authorize?.(request, signal) ?? request;
    let received: Received;
    try {
      received = await withDeadline(service.timeout_ms, signal, async (deadline) => {
        const obstacle = tryConnection && await orAbort(whyUnreachable(request.url), deadline);
        if (obstacle) throw new Unreached(obstacle);
        return await receive(authorized, deadline);
      });
    } catch (error) {
      tryConnection = true;
      if (error instanceof Unreached) throw error;
      const reason = networkReason(error);
      if (BAD_CERTIFICATE.test(reason)) throw untrusted(service.name, reason);
      throw service.repeatable && !(error instanceof TooLarge) ? new Transient(reason) : new Error(reason);
    }
    unreached = 0;
    tryConnection = false;
    if (received.status === 429) flight?.refused(pauseAfter(received));
    if (received.status === 200) flight?.answered(received.latency_ms, service.timeout_ms);
    if (received.status < 300) requireUnpacked(received);
    return service.read(received);
  }

  return async (request, signal) => {
    for (let attempts = 1;; attempts++) {
      try {
        return await attempt(request, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof InputError) throw error;
        const wait = error instanceof Transient && attempts < MAX_ATTEMPTS ? waitAfter(error, attempts) : undefined;
        if (wait !== undefined && wait <= MAX_WAIT_MS) {
          await sleep(wait, signal);
          continue;
        }
        let message = `Cannot call ${service.name}: ${messageOf(error)}`;
        if (wait) message += ` (it asks to wait ${Math.round(wait / 1000)} s)`;
        if (attempts > 1) message += ` (${attempts} attempts)`;
        if (error instanceof Unreached && ++unreached >= MAX_UNREACHED) {
          throw new InputError({ message, help: "check its address and that it is up, then go on with --resume" });
        }
        throw new Error(message);
      }
    }
  };
}

/** Packed bytes would pass any `not_contains`. */
function requireUnpacked({ headers, text }: Received): void {
  const encoding = headers.get("content-encoding") ?? "";
  if (text === "" || UNPACKED_ENCODING.test(encoding) || !/gzip|br|deflate|zstd|compress/i.test(encoding)) return;
  throw new Error(`its answer is packed as "${clip(encoding, 40)}", and only gzip and br are read`);
}

/** No retry makes a certificate good. Both runtimes read this variable, and neither reads `SSL_CERT_FILE`. */
function untrusted(service: string, reason: string): InputError {
  return new InputError({
    message: `Cannot call ${service}: its certificate is not trusted: ${reason}`,
    help: "to trust a private authority, export the path of its PEM file as NODE_EXTRA_CA_CERTS",
  });
}

/** Redirects are followed within one origin only: another would be sent the keys. */
async function receive({ url, method, headers, body }: HttpRequest, signal: AbortSignal): Promise<Received> {
  const start = performance.now();
  for (let redirects = 0;; redirects++) {
    const response = await exchange({ url, method, headers, body }, signal);
    const { status, text } = response;
    const location = status >= 300 && status < 400 ? response.headers.get("location") : null;
    const next = location === null ? null : URL.parse(location, url);
    const isNear = next !== null && next.origin === new URL(url).origin;
    if (isNear && (status >= 307 || method === "GET") && redirects < MAX_REDIRECTS) {
      url = next.href;
      continue;
    }
    return {
      status,
      headers: response.headers,
      text: next ? `a redirect to ${next.origin}${next.pathname}, which is not followed` : text,
      latency_ms: millisecondsSince(start),
      see_other: isNear && status === 303 && method !== "GET" ? next.href : undefined,
    };
  }
}

/** What the server asks for, or else a doubling wait with jitter. A rate limit takes longer to lift than a fault. */
function waitAfter({ received }: Transient, attempts: number): number {
  const first = received?.status === 429 ? RATE_LIMIT_WAIT_MS : FAULT_WAIT_MS;
  return (received && askedWait(received)) ?? first * 2 ** (attempts - 1) * (1 - Math.random() / 4);
}

/** How long other requests hold back after a 429. A wait that the refused one will not sit out holds none back. */
function pauseAfter(received: Received): number {
  const wait = askedWait(received) ?? RATE_LIMIT_WAIT_MS;
  return wait <= MAX_WAIT_MS ? wait : 0;
}

function askedWait({ headers }: Pick<Received, "headers">): number | undefined {
  const after = headers.get("retry-after") ?? "";
  return [
    parseFloat(headers.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ].find((ms) => ms >= 0);
}

/** Whether the same request may get another answer later. */
export function mayPass(status: number): boolean {
  return status === 408 || status === 409 || status === 429 || (status >= 500 && status !== 501);
}
