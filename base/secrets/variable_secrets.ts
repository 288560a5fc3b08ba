import { allVariables } from "../host/environment.ts";
import { readEnvFile } from "../host/files.ts";
import { isSecretName, isSettingName } from "./names.ts";
import { Scrubber } from "./scrubber.ts";

/** Short text, prose, a name in code or a mail address. Policies read these in tool calls, so they must stay. */
const ORDINARY = /^.{0,11}$|\s|^[a-z]+(_([a-z]+|v?\d{1,3}))+$|^[\w.+-]+@[\w-]+(\.[a-z]+)+$/;

/** A part of a URL that is too random to be a word, as in the address of a webhook. */
const RANDOM_RUN = /(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{20,}/g;

/** The secrets among the process's variables and those of a `.env` file, each after the name that stands for it. */
export function* secretsInVariables(
  variables: Record<string, string>,
  dotEnv: Record<string, string>,
): Iterable<[name: string, value: string]> {
  for (const [name, value] of [...Object.entries(variables), ...Object.entries(dotEnv)]) {
    // The shell's working directory only shares its name with a password.
    if (name === "PWD") continue;
    const isUnexplained = dotEnv[name] === value && !isSettingName(name) && !ORDINARY.test(value);
    if (isSecretName(name) || isUnexplained) yield [name, value];
    if (!value.includes("://")) continue;
    for (const secret of [...credentialsIn(value), ...value.match(RANDOM_RUN) ?? []]) yield [name, secret];
  }
}

/** `value` without the secrets of the environment and of this folder's `.env`, for commands that load no suite. */
export async function withoutLocalSecrets<T>(value: T): Promise<T> {
  const scrubber = new Scrubber();
  for (const secret of secretsInVariables(allVariables(), await readEnvFile(".env"))) scrubber.add(...secret);
  return scrubber.value(value);
}

/** The password of a URL, and its secret parameters. */
export function credentialsIn(url: string): string[] {
  const password = /^[\w+]+:\/\/[^/:@]*:([^/]+)@/.exec(url)?.[1] ?? [];
  const parameters = [...url.matchAll(/[?&]([\w-]+)=([^&#]+)/g)].filter(([, name]) => isSecretName(name));
  return [password, parameters.map(([, , value]) => value)].flat();
}
