import type { Readable } from "node:stream";
import { EnvHttpProxyAgent, request } from "undici";
import { readStream, textOfStream, UNPACKED_ENCODING } from "../streams.ts";
import { builtin } from "./node_files.ts";
import type { HttpRequest, HttpResponse } from "./types.ts";

const { env } = globalThis.process;
const everything = env.all_proxy ?? env.ALL_PROXY;

/** Node's own ignores the variables that name a proxy, and gives up on a model that thinks for five minutes. */
const dispatcher = new EnvHttpProxyAgent({
  httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? everything,
  httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? everything,
  proxyTunnel: false,
  headersTimeout: 0,
  bodyTimeout: 0,
});

export function fetchAsDeno(url: string | URL, options?: RequestInit): Promise<Response> {
  return fetch(url, { ...options, dispatcher } as RequestInit);
}

/** Node's `fetch` puts each body through web streams, which makes a check of many prompts half as slow again. */
export async function exchange(
  { url, method, headers, body }: HttpRequest,
  signal: AbortSignal,
): Promise<HttpResponse> {
  const sent = headersAsDeno(headers, new URL(url));
  const response = await request(url, { method, headers: sent, body, signal, dispatcher });
  const received = new Headers();
  for (const [name, values = []] of Object.entries(response.headers)) {
    for (const value of [values].flat()) received.append(name, value);
  }
  const text = await textOfStream(await unpacked(response.body, received.get("content-encoding") ?? ""));
  return { status: response.statusCode, headers: received, text };
}

function headersAsDeno(written: HttpRequest["headers"], { username, password }: URL): Record<string, string> {
  const { host: _host, "content-length": _length, ...headers } = Object.fromEntries(new Headers(written));
  const login = builtin("node:buffer").Buffer.from(builtin("node:querystring").unescape(`${username}:${password}`));
  return {
    "accept": "*/*",
    "accept-encoding": "gzip,br",
    "user-agent": "node",
    ...(username || password) && { authorization: `Basic ${login.toString("base64")}` },
    ...headers,
  };
}

/** A response without a body may name an encoding all the same. */
async function unpacked(body: Readable, encoding: string): Promise<Readable | null> {
  if (!UNPACKED_ENCODING.test(encoding)) return body;
  const bytes = await readStream(body);
  const { createBrotliDecompress, createGunzip } = builtin("node:zlib");
  return bytes.length > 0 ? (/br/i.test(encoding) ? createBrotliDecompress() : createGunzip()).end(bytes) : null;
}
