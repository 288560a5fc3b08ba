import process from "node:process";
import { EnvHttpProxyAgent } from "undici";

const { env } = process;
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
