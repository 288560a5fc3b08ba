import type { Provider } from "../base/model/provider.ts";
import { isSecretName, isSettingName } from "../base/secrets/names.ts";
import type { SecretKind } from "../base/secrets/scrubber.ts";
import { credentialsIn, secretsInVariables } from "../base/secrets/variable_secrets.ts";
import { realServerOf } from "../suite/stubs/stubs.ts";
import type { Suite, Target } from "../suite/types.ts";

/** How a suite names a variable in a request. */
export const ENV_REFERENCE = /\$\{ENV:(\w+)\}/g;

/** Each value that must never be stored, after the name that stands for it. */
export function* findSecrets(suite: Suite, variables: Record<string, string>): Iterable<[string, string, SecretKind?]> {
  for (const [name, sentAs] of namedVariables(suite)) {
    for (const value of [variables[name], suite.env[name]]) {
      if (value) yield [name, value, isSecretName(sentAs) || isSecretName(name) ? "credential" : "possible"];
    }
  }
  yield* secretsInVariables(variables, suite.env);

  // A credential that was written into the suite is not stored with the target's settings either.
  const isLiteral = (text: string): boolean => !/\$\{ENV:|\{\{/.test(text);
  for (const secret of credentialsIn(suite.simulator?.base_url ?? "").filter(isLiteral)) yield ["url", secret];
  for (const target of allCalled(suite)) {
    const { url, headers = {} } = requestOf(target);
    const urls = [url, "provider" in target ? target.provider?.base_url : undefined];
    for (const secret of urls.flatMap((one) => credentialsIn(one ?? "")).filter(isLiteral)) yield ["url", secret];
    for (const [header, value] of Object.entries(headers)) {
      if (isSecretName(header) && isLiteral(value)) yield [header, value];
    }
  }
}

function allCalled({ targets, custom_graders }: Suite): Target[] {
  return [...targets, ...custom_graders?.values() ?? []];
}

/** What is sent to an HTTP target, or to the MCP server behind another. */
function requestOf(target: Target): { url?: string; headers?: Record<string, string>; body?: unknown } {
  return target.kind === "http" ? target : realServerOf(target) ?? {};
}

/** Every target's secrets count for all of them: an agent inherits the whole environment. */
function* namedVariables(suite: Suite): Iterable<[name: string, sentAs: string]> {
  const providers: (Provider | undefined)[] = [suite.grader, suite.simulator];
  for (const target of allCalled(suite)) {
    if ("provider" in target) providers.push(target.provider);
    const { url, headers = {}, body } = requestOf(target);
    for (const [header, value] of Object.entries(headers)) {
      for (const [, name] of value.matchAll(ENV_REFERENCE)) yield [name, header];
    }
    for (const [, name] of JSON.stringify([url, body]).matchAll(ENV_REFERENCE)) {
      if (!isSettingName(name)) yield [name, ""];
    }
  }
  for (const provider of providers) {
    if (provider?.api_key_env) yield [provider.api_key_env, "key"];
    for (const [header, name] of Object.entries(provider?.header_env ?? {})) yield [name, header];
  }
}
