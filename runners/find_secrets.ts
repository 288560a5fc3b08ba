import type { Provider } from "../base/provider.ts";
import type { Suite } from "../suite/types.ts";

/** How a suite names a variable in a request. */
export const ENV_REFERENCE = /\$\{ENV:(\w+)\}/g;

/** The name of a variable, header or parameter that holds a credential. */
const SECRET_NAME =
  /(key|token|credentials?|[-_]pwd|(^|[-_])(auth|pass|pat|authorization|cookie|sig))($|[-_])|secret|passw/i;

/** The name of a setting. Its value may rightly appear in an answer. */
const SETTING_NAME =
  /(^|_)(model|provider|url|uri|api_base|endpoint|host|user|region|dir|path|file|sock|env|level|mode|name|type|version|locale)$|^GIT_CONFIG_KEY/i;

/** Short text, prose, a name in code or a mail address. Policies read these in tool calls, so they must stay. */
const ORDINARY = /^.{0,11}$|\s|^[a-z]+(_([a-z]+|v?\d{1,3}))+$|^[\w.+-]+@[\w-]+(\.[a-z]+)+$/;

/** A part of a URL that is too random to be a word, as in the address of a webhook. */
const RANDOM_RUN = /(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{20,}/g;

/** Each value that must never be stored, after the name that stands for it, and whether it is sent as a credential. */
export function* findSecrets(suite: Suite, variables: Record<string, string>): Iterable<[string, string, boolean?]> {
  const uses = [...namedVariables(suite)];
  const named = new Set(uses.map(([name]) => name));
  const credentials = new Set(uses.flatMap(([name, sentAs]) => SECRET_NAME.test(`${sentAs}_${name}`) ? name : []));
  for (const [name, value] of [...Object.entries(variables), ...Object.entries(suite.env)]) {
    const unexplained = suite.env[name] === value && !ORDINARY.test(value);
    if (named.has(name) || (!SETTING_NAME.test(name) && (SECRET_NAME.test(name) || unexplained))) {
      yield [name, value, credentials.has(name)];
    }
    if (!value.includes("://")) continue;
    for (const secret of [...credentialsIn(value), ...value.match(RANDOM_RUN) ?? []]) yield [name, secret];
  }

  // A credential that was written into the suite is not stored with the target's settings either.
  const isLiteral = (text: string): boolean => !/\$\{ENV:|\{\{/.test(text);
  for (const target of suite.targets) {
    const url = target.kind === "http" ? target.url : "provider" in target ? target.provider?.base_url : undefined;
    for (const secret of credentialsIn(url ?? "").filter(isLiteral)) yield ["url", secret];
    for (const [header, value] of Object.entries(target.kind === "http" ? target.headers : {})) {
      if (SECRET_NAME.test(header) && isLiteral(value)) yield [header, value];
    }
  }
}

function credentialsIn(url: string): string[] {
  const password = /^[\w+]+:\/\/[^/:@]*:([^/]+)@/.exec(url)?.[1] ?? [];
  const parameters = [...url.matchAll(/[?&]([\w-]+)=([^&#]+)/g)].filter(([, name]) => SECRET_NAME.test(name));
  return [password, parameters.map(([, , value]) => value)].flat();
}

/** Every target's secrets count for all of them: an agent inherits the whole environment. */
function* namedVariables({ grader, targets }: Suite): Iterable<[name: string, sentAs: string]> {
  const providers: (Provider | undefined)[] = [grader];
  for (const target of targets) {
    if ("provider" in target) providers.push(target.provider);
    if (target.kind !== "http") continue;
    for (const [header, value] of Object.entries(target.headers)) {
      for (const [, name] of value.matchAll(ENV_REFERENCE)) yield [name, header];
    }
    for (const [, name] of JSON.stringify([target.url, target.body]).matchAll(ENV_REFERENCE)) {
      if (!SETTING_NAME.test(name)) yield [name, ""];
    }
  }
  for (const provider of providers) {
    if (provider?.api_key_env) yield [provider.api_key_env, "key"];
    for (const [header, name] of Object.entries(provider?.header_env ?? {})) yield [name, header];
  }
}
