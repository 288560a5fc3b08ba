import { InputError, messageOf } from "../../base/model/errors.ts";
import type { Provider } from "../../base/model/provider.ts";
import { API_KEY_HEADER } from "../../base/secrets/names.ts";
import { type Environment, requiredVariable } from "../environment.ts";

interface Defaults {
  base_url?: string;
  /** The variable by which the service's own SDK is pointed elsewhere. */
  base_url_env?: string;
  api_key_env?: string;
  model?: string;
}

const DEFAULTS: Record<Exclude<Provider["type"], "mock">, Defaults> = {
  openai: {
    base_url: "https://api.openai.com/v1",
    base_url_env: "OPENAI_BASE_URL",
    api_key_env: "OPENAI_API_KEY",
    model: "gpt-4o-mini",
  },
  openrouter: { base_url: "https://openrouter.ai/api/v1", api_key_env: "OPENROUTER_API_KEY", model: "openrouter/auto" },
  "openai-compatible": {},
  anthropic: {
    base_url: "https://api.anthropic.com",
    base_url_env: "ANTHROPIC_BASE_URL",
    api_key_env: "ANTHROPIC_API_KEY",
  },
};

/** Where a provider is, and the headers that let a request in. */
export interface Endpoint {
  /** Completes "Cannot call …". */
  name: string;
  /** `path` starts with a slash, and may have a query. */
  url(path: string): string;
  headers: Record<string, string>;
  /** The variable that holds the key. */
  api_key_env?: string;
  model?: string;
}

/** Throws an `InputError` when a key is missing or the address is not one. */
export function endpointOf(provider: Provider, environment: Environment): Endpoint {
  const { variables, scrubber } = environment;
  const defaults = DEFAULTS[provider.type as keyof typeof DEFAULTS];
  const { type, api_key_env = defaults.api_key_env, model = defaults.model, header_env = {} } = provider;
  const base = URL.parse(provider.base_url ?? (variables[defaults.base_url_env ?? ""] || defaults.base_url) ?? "");
  if (!base || !/^https?:$/.test(base.protocol)) {
    throw new InputError({
      message: `Cannot call the ${type} provider: its base_url is not an HTTP address`,
      help: 'write it like "base_url: http://localhost:11434/v1"',
    });
  }
  const name = `${type} at ${base.host}`;
  const root = base.origin + base.pathname.replace(type === "anthropic" ? /(\/v1)?\/*$/ : /\/*$/, "");

  const headers = new Headers(type === "anthropic" ? { "anthropic-version": "2023-06-01" } : {});
  function addSecret(header: string, variable: string, scheme: string = ""): void {
    const value = requiredVariable(environment, variable, name);
    scrubber.add(variable, value);
    try {
      headers.set(header, scheme + value);
    } catch (error) {
      throw new InputError({
        message: `Cannot send ${variable} as the header "${header}": ${scrubber.message(messageOf(error))}`,
        help: "remove line breaks and special characters from it",
      });
    }
  }
  const hasOwnKey = Object.keys(header_env).some((header) => API_KEY_HEADER.test(header));
  if (api_key_env && (provider.api_key_env || !hasOwnKey)) {
    if (type === "anthropic") addSecret("x-api-key", api_key_env);
    else addSecret("authorization", api_key_env, "Bearer ");
  }
  for (const [header, variable] of Object.entries(header_env)) addSecret(header, variable);

  const url = (path: string): string =>
    root + path + (path.includes("?") ? base.search.replace("?", "&") : base.search);
  return { name, url, headers: Object.fromEntries(headers), api_key_env, model };
}
