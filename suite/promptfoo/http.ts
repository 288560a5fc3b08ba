import { asText, isObject, type Json, tryJson } from "../../base/model/json.ts";
import { isSecretName } from "../../base/secrets/names.ts";
import type { HttpTarget } from "../types.ts";
import { withFiles } from "./files.ts";
import { withAuth, withRawRequest } from "./http_forms.ts";
import { scriptIn } from "./scripts.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import type { ConfigNode } from "./config_node.ts";
import { checkKeys, type KeyRules } from "./unread_keys.ts";

const RULES: KeyRules = {
  place: "the config of an HTTP provider",
  read: [
    ...["url", "method", "headers", "body", "queryParams", "request", "useHttps", "auth"],
    ...["transformResponse", "responseParser", "validateStatus", "maxRetries"],
  ],
  idle: ["tokenEstimation", "stateful", "sessionSource", "sessionParser"],
  refused: [
    ...["transformRequest", "multipart", "session", "signatureAuth", "tls"],
    ...["tools", "tool_choice", "transformToolsFormat"],
  ],
};

/** The request of a provider whose id is a URL, `http` or `https`. */
export function readRequest(
  id: string,
  written: ConfigNode,
  environment: ConfigEnvironment,
  dry: boolean,
): Omit<HttpTarget, "label" | "timeout_ms"> {
  checkKeys(written, RULES, environment.warnings);
  const config = withAuth(withRawRequest(written, id));
  const url = config.get("url").text() ??
    (/^https?($|:(?!\/\/))/.test(id) ? config.fail('an HTTP provider needs a "url"') : id);
  const pairs = (node: ConfigNode): [string, string][] =>
    node.keys().map((
      name,
    ) => [name, asText(sendable(name, node.get(name).value ?? "", node.get(name), environment))]);
  const address = environment.deferred(
    url.replace(/(?<=[?&]([\w-]+)=)[^&#]+/g, (value, name) => asText(sendable(name, value, config, environment))),
  );
  const query = pairs(config.get("queryParams")).map(([name, value]) =>
    `${encodeURIComponent(name)}=${encodeLiterals(value)}`
  );
  const body = config.get("body").value === undefined
    ? undefined
    : withFiles(config.get("body").deep()!, config.get("body"));
  const parser = config.get(
    config.get("transformResponse").value === undefined ? "responseParser" : "transformResponse",
  );
  const accepts = scriptIn(config.get("validateStatus"), ["status"]);
  return {
    kind: "http",
    url: address + (query.length > 0 ? (url.includes("?") ? "&" : "?") + query.join("&") : ""),
    method: config.get("method").text()?.toUpperCase() ?? (body === undefined ? "GET" : "POST"),
    headers: Object.fromEntries(pairs(config.get("headers"))),
    body: body === undefined
      ? undefined
      : sendable("", typeof body === "string" ? tryJson(body) ?? body : body, config.get("body"), environment),
    body_as_text: true,
    response: scriptIn(parser, ["json", "text", "context"]) ? { transform: parser.text() } : { output_path: "" },
    retry: Number(config.get("maxRetries").value) > 0 || undefined,
    accept_status: accepts && !dry
      ? Array.from({ length: 300 }, (_, i) => 300 + i).filter((status) => accepts(status) === true)
      : undefined,
  };
}

/** The member `name` of a request, with each credential and `{{env.X}}` in it as a `${ENV:X}` to fill when it is sent. */
function sendable(name: string, value: Json, node: ConfigNode, environment: ConfigEnvironment): Json {
  if (typeof value !== "string") {
    if (Array.isArray(value)) return value.map((item) => sendable("", item, node, environment));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [key, sendable(key, member, node, environment)]),
    );
  }
  const isLiteralSecret = value !== "" && isSecretName(name) && !value.includes("{{");
  return isLiteralSecret ? `\${ENV:${environment.variableFor(node, value)}}` : environment.deferred(value);
}

/** Encodes a query value's text, and leaves its templates for the request to fill and encode. */
function encodeLiterals(value: string): string {
  return value.split(/(\{\{.*?\}\}|\{%.*?%\}|\$\{ENV:\w+\})/).map((part, i) => i % 2 ? part : encodeURIComponent(part))
    .join("");
}
