import { InputError, messageOf } from "../../base/model/errors.ts";
import type { Provider } from "../../base/model/provider.ts";
import { serviceOf } from "../../base/model/services.ts";
import { API_KEY_HEADER } from "../../base/secrets/names.ts";
import { type Environment, requiredVariable } from "../environment.ts";
import { addressOf } from "./address.ts";

/** Where a provider is, and the headers that let a request in. */
export interface Endpoint {
  /** Completes "Cannot call …". */
  name: string;
  /** `path` starts with a slash, and may have a query. */
  url(path: string): string;
  headers: Record<string, string>;
  /** The variable that holds the key. */
  api_key_env?: string;
  /** There is no key, and the cloud's own credentials have to let each request in. */
  signs_in: boolean;
}

/** Throws an `InputError` when a key is missing or the address is not one. */
export function endpointOf(provider: Provider, environment: Environment): Endpoint {
  const { variables, scrubber } = environment;
  const { type, header_env = {} } = provider;
  const { key_envs, key_header, without_key } = serviceOf(provider);
  const { host, url } = addressOf(provider, variables);
  const name = `${type} at ${host}`;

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

  const keyInHeader = Object.entries(header_env).find(([header]) => API_KEY_HEADER.test(header))?.[1];
  const usualKey = key_envs.find((key) => variables[key]?.trim()) ?? (without_key ? undefined : key_envs.at(-1));
  const key = provider.api_key_env ?? (keyInHeader ? undefined : usualKey);
  if (key) addSecret(key_header ?? "authorization", key, key_header ? "" : "Bearer ");
  for (const [header, variable] of Object.entries(header_env)) addSecret(header, variable);

  const api_key_env = key ?? keyInHeader;
  const signs_in = !api_key_env && without_key === "sign_in";
  return { name, url, headers: Object.fromEntries(headers), api_key_env, signs_in };
}
