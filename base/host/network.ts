import { messageOf } from "../model/errors.ts";
import { variable } from "./environment.ts";
import { lacksPermission } from "./failures.ts";
import { runtime } from "./runtime.ts";
import type { Handler, Runtime } from "./runtime/types.ts";

/** An HTTP server that only this machine can reach. */
export interface LoopbackServer {
  /** Like `http://127.0.0.1:4318`. */
  origin: string;
  close(): Promise<void>;
}

export async function serveOnLoopback(handle: Handler): Promise<LoopbackServer> {
  const { port, close } = await runtime.serve("127.0.0.1", handle);
  return { origin: `http://127.0.0.1:${port}`, close };
}

/** `fetch`, the same on each runtime. */
export const fetchUrl: Runtime["fetch"] = runtime.fetch;

/** Sends a request, and reads the whole response. */
export const exchange: Runtime["exchange"] = runtime.exchange;

const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((name) => [name, name.toLowerCase()]);

/**
 * Why the server of a URL takes no connection, if it takes none. A failed `fetch` has no code that tells whether its
 * request arrived, so a caller that must know asks here first. Behind a proxy, nothing can be told.
 */
export async function whyUnreachable(url: string): Promise<string | undefined> {
  if (PROXY_VARIABLES.some(variable)) return undefined;
  const { protocol, hostname, port } = new URL(url);
  try {
    const usualPort = protocol === "https:" ? 443 : 80;
    await runtime.connect(hostname, Number(port) || usualPort);
    return undefined;
  } catch (error) {
    if (lacksPermission(error)) throw error;
    return messageOf(error);
  }
}

/** What to tell a user of a failed `fetch`. The runtime's words may quote the URL, whose query may hold a key. */
export function networkReason(error: unknown): string {
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  return messageOf(cause).replace(/(https?:\/\/[^/\s)]*)[^\s)]*/g, "$1");
}
