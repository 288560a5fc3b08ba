import { asText, type Json, tryJson } from "../../base/json.ts";
import type { HttpTarget } from "../types.ts";
import { withFiles } from "./files.ts";
import { scriptIn } from "./scripts.ts";
import { type Environment, isCredential } from "./secrets.ts";
import type { Written } from "./written.ts";

const SETTINGS = [
  "url",
  "method",
  "headers",
  "body",
  "queryParams",
  "transformResponse",
  "responseParser",
  "validateStatus",
  "maxRetries",
];

/** The request of a provider whose id is a URL, `http` or `https`. */
export function readRequest(
  id: string,
  config: Written,
  environment: Environment,
): Omit<HttpTarget, "label" | "timeout_ms"> {
  config.only(SETTINGS, "the config of an HTTP provider");
  const url = config.get("url").text() ?? (/^https?$/.test(id) ? config.fail('an HTTP provider needs a "url"') : id);
  const pairs = (written: Written): [string, string][] =>
    written.keys().map((name) => {
      const value = asText(written.get(name).value);
      const isLiteralSecret = isCredential(name) && !value.includes("{{");
      return [
        name,
        isLiteralSecret ? `\${ENV:${environment.variableFor(written.get(name))}}` : environment.deferred(value),
      ];
    });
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
    url: environment.deferred(url) + (query.length > 0 ? (url.includes("?") ? "&" : "?") + query.join("&") : ""),
    method: config.get("method").text()?.toUpperCase() ?? (body === undefined ? "GET" : "POST"),
    headers: Object.fromEntries(pairs(config.get("headers"))),
    body: body === undefined
      ? undefined
      : deferredIn(typeof body === "string" ? tryJson(body) ?? body : body, environment),
    response: scriptIn(parser, ["json", "text", "context"]) ? { transform: parser.text() } : { output_path: "" },
    retry: Number(config.get("maxRetries").value) > 0 || undefined,
    accept_status: accepts &&
      Array.from({ length: 300 }, (_, i) => 300 + i).filter((status) => accepts(status) === true),
  };
}

function deferredIn(body: Json, environment: Environment): Json {
  return JSON.parse(JSON.stringify(body), (_, part) => typeof part === "string" ? environment.deferred(part) : part);
}

/** Encodes a query value's text, and leaves its templates for the request to fill and encode. */
function encodeLiterals(value: string): string {
  return value.split(/(\{\{.*?\}\}|\{%.*?%\}|\$\{ENV:\w+\})/).map((part, i) => i % 2 ? part : encodeURIComponent(part))
    .join("");
}
