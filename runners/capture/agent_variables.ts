import type { Provider } from "../../base/model/provider.ts";
import { serviceOf, SERVICES } from "../../base/model/services.ts";
import type { Sdk } from "./types.ts";

/** SDKs refuse to start without a key. The real one is added on the way, so the agent cannot go round the proxy. */
const STAND_IN_KEY = "added-by-driftgate";

/** The keys of model providers that no proxy stands for. */
const OTHER_KEYS = [
  ...Object.entries(SERVICES).flatMap(([type, { key_envs }]) =>
    type === "openai" || type === "anthropic" ? [] : key_envs
  ),
  ...["GOOGLE_GENERATIVE_AI", "GROQ", "DEEPSEEK", "TOGETHER"].map((provider) => `${provider}_API_KEY`),
];

export function keyVariableOf(sdk: Sdk): string {
  return `${sdk.toUpperCase()}_API_KEY`;
}

/** The keys in `variables` with which an agent could call a model that nothing records. */
export function uncapturedKeys(variables: Record<string, string>, passed: string[]): string[] {
  return OTHER_KEYS.filter((name) => variables[name] && !passed.includes(name));
}

/** What points an SDK at `address`, and keeps the provider's real key from it. */
export function sdkVariables(
  sdk: Sdk,
  address: string,
  provider: Provider | undefined,
  variables: Record<string, string>,
): Record<string, string> {
  const prefix = sdk.toUpperCase();
  const keys = [keyVariableOf(sdk)];
  if (variables[`${prefix}_AUTH_TOKEN`]) keys.push(`${prefix}_AUTH_TOKEN`);
  if (provider) keys.push(...serviceOf(provider).key_envs);
  if (provider?.api_key_env) keys.push(provider.api_key_env);
  const url = sdk === "openai" ? `${address}/openai/v1` : `${address}/anthropic`;
  return {
    ...Object.fromEntries(keys.map((name) => [name, STAND_IN_KEY])),
    [`${prefix}_BASE_URL`]: url,
    [`${prefix}_API_BASE`]: url,
  };
}
