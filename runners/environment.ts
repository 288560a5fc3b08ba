import { InputError } from "../base/errors.ts";
import type { Provider } from "../base/provider.ts";
import type { Suite } from "../suite/types.ts";
import { Scrubber } from "./scrubber.ts";

/** How a suite names a variable in a request. */
export const ENV_REFERENCE = /\$\{ENV:(\w+)\}/g;

/** The name of a variable, header or parameter that holds a credential. */
export const SECRET_NAME =
  /(?:key|token|credentials?|(?:^|[-_])(?:auth|pass|pat|authorization|cookie)|[-_]pwd)(?:[-_]?\d+)?$|secret|passw|api[-_]?key/i;

/** The name of a setting. Its value may rightly appear in an answer. */
const SETTING_NAME =
  /(?:^|_)(?:model|provider|url|uri|base|endpoint|host|region|dir|path|file|env|level|mode|name|version|locale|key_\d+)$/i;

/** A suite's variables, and which of their values must never be stored. */
export interface Environment {
  /** The process environment, over the `.env` file. */
  variables: Record<string, string | undefined>;
  scrubber: Scrubber;
  /** The value of a variable that must be set. `user` completes "Cannot call …". */
  required(name: string, user: string): string;
}

const environments = new WeakMap<Suite, Environment>();

export function environmentOf(suite: Suite): Environment {
  if (!environments.has(suite)) environments.set(suite, readEnvironment(suite));
  return environments.get(suite)!;
}

function readEnvironment(suite: Suite): Environment {
  const variables: Record<string, string> = Object.assign(Object.create(null), suite.env, Deno.env.toObject());
  const scrubber = new Scrubber();
  const named = new Set(namedSecrets(suite));
  for (const [name, value] of [...Object.entries(variables), ...Object.entries(suite.env)]) {
    const unexplained = suite.env[name] === value && value.length >= 12;
    if (named.has(name) || (!SETTING_NAME.test(name) && (SECRET_NAME.test(name) || unexplained))) {
      scrubber.add(name, value);
    }
    const password = /^[\w+]+:\/\/[^/:@]*:([^/]+)@/.exec(value)?.[1];
    if (password) scrubber.add(name, password);
  }

  function required(name: string, user: string): string {
    const value = variables[name]?.trim();
    if (!value) {
      throw new InputError({
        message: `Cannot call ${user}: the environment variable ${name} is not set`,
        help: `export ${name}, or put it in a .env file beside the suite`,
      });
    }
    return value;
  }
  return { variables, scrubber, required };
}

/** Every target's secrets count for all of them: an agent inherits the whole environment. */
function* namedSecrets({ grader, targets }: Suite): Iterable<string> {
  const providers: (Provider | undefined)[] = [grader];
  for (const target of targets) {
    if ("provider" in target) providers.push(target.provider);
    if (target.kind !== "http") continue;
    for (const [, name] of JSON.stringify([target.headers, target.body]).matchAll(ENV_REFERENCE)) yield name;
    for (const [, name] of target.url.matchAll(ENV_REFERENCE)) if (!SETTING_NAME.test(name)) yield name;
  }
  for (const provider of providers) {
    if (provider?.api_key_env) yield provider.api_key_env;
    yield* Object.values(provider?.header_env ?? {});
  }
}
