// Other ways to write an HTTP provider's request, each turned into plain `url`, `headers` and `body`.
import type { JsonObject } from "../../base/model/json.ts";
import { isSecretName } from "../../base/secrets/names.ts";
import { ConfigNode } from "./config_node.ts";
import { withFiles } from "./files.ts";

const RAW_REQUEST = /^([A-Z]+) +(.+?) +HTTP\/[\d.]+ *\n([^]*?)(?:\n\s*\n([^]*))?$/;

/** The config with its `request`, which is the text of an HTTP request, taken apart. */
export function withRawRequest(config: ConfigNode, id: string): ConfigNode {
  const request = config.get("request");
  if (request.value === undefined) return config;
  const text = String(withFiles(request.text()!, request)).trim();
  const [, method, path, head, body] = RAW_REQUEST.exec(text) ??
    request.fail('"request" is no HTTP request', 'start it like "POST /chat HTTP/1.1", and then give "Host"');
  const headers: Record<string, string> = {};
  let host: string | undefined;
  for (const line of head.split("\n")) {
    const [, name, value] = /^([\w-]+) *: *(.*?) *$/.exec(line) ??
      request.fail('"request" has a line that is no header', "put an empty line before the body");
    if (/^host$/i.test(name)) host = value;
    else if (!/^content-length$/i.test(name)) headers[name] = value;
  }
  const scheme = id.startsWith("https") || config.get("useHttps").value ? "https" : "http";
  const url = /^https?:/.test(path) ? path : `${scheme}://${host ?? request.fail('"request" has no "Host"')}${path}`;
  return changed(config, { url, method, headers, body: body ?? null, queryParams: null });
}

/** The config with its `auth` as the header or query parameter that it stands for. */
export function withAuth(config: ConfigNode): ConfigNode {
  const auth = config.get("auth");
  if (auth.value === undefined) return config;
  const field = (key: string): string => auth.get(key).text() ?? auth.fail(`"auth" needs "${key}"`);
  const adding = (key: string, name: string, value: string): ConfigNode => {
    const others = config.get(key).picked((other) => other.toLowerCase() !== name.toLowerCase());
    return changed(config, { [key]: { ...others.value as JsonObject, [name]: value } });
  };
  const type = field("type");
  if (type === "bearer") return adding("headers", "Authorization", `Bearer ${field("token")}`);
  if (type !== "api_key") auth.unsupported(`"auth" of the type "${type}"`, 'use "bearer" or "api_key", or a header');
  // Only a value under a secret's name is known to be one, and so kept out of the store.
  if (!isSecretName(field("keyName")) && !field("value").includes("{{")) {
    auth.get("value").fail("the key is written in the config", 'write "{{env.NAME}}" and set that variable');
  }
  return adding(field("placement") === "query" ? "queryParams" : "headers", field("keyName"), field("value"));
}

function changed(config: ConfigNode, changes: JsonObject): ConfigNode {
  return new ConfigNode(config.source, config.dir, config.path, { ...config.value as JsonObject, ...changes });
}
