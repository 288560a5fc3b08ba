import { allVariables, allVariablesIfAllowed } from "../host/environment.ts";
import { readEnvFile } from "../host/files.ts";
import { tryJson } from "../model/json.ts";
import { isSecretName, isSettingName } from "./names.ts";
import { Scrubber, type SecretKind } from "./scrubber.ts";

/** Values of `.env` that are no secrets unless their names say so. Policies read these in tool calls. */
const ORDINARY = [
  /^.{0,11}$/,
  // Prose, also in a script that has no spaces, and a long word with an accent.
  /\s|\p{Lo}|^(?=.*\P{ASCII})[\p{L}\p{M}\p{P}]+$/u,
  // A name in code, and a mail address.
  /^[a-z]+(_([a-z]+|v?\d{1,3}))+$/,
  /^[\w.+-]+@[\w-]+(\.[a-z]+)+$/,
];

/** How a setting is written in a URL, in a connection string with semicolons or spaces, and in JSON. */
const SETTINGS = [
  /[?&]([\w-]+)=([^&#]+)/g,
  /(?:^|;)([\w ]{1,40}?) ?= ?["'{]?([^;]+?)["'}]?(?=;|$)/g,
  /(?:^| )(\w+)=(?:'([^']+)'|(\S+))/g,
  /"([\w-]+)": *"((?:[^"\\]|\\.)+)"/g,
];

/** A part of a URL that is too random to be a word, as in the address of a webhook. */
const RANDOM_RUN = /(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{20,}/g;

/** The secrets among the process's variables and those of a `.env` file, each after the name that stands for it. */
export function* secretsInVariables(
  variables: Record<string, string>,
  dotEnv: Record<string, string>,
): Iterable<[name: string, value: string, kind?: SecretKind]> {
  for (const [name, value] of [...Object.entries(variables), ...Object.entries(dotEnv)]) {
    // The shell's working directory only shares its name with a password.
    if (name === "PWD") continue;
    const isUnexplained = dotEnv[name] === value && !isSettingName(name) && !ORDINARY.some((form) => form.test(value));
    if (isSecretName(name)) yield [name, value];
    else if (isUnexplained) yield [name, value, "possible"];
    const randomRuns = value.includes("://") ? value.match(RANDOM_RUN) ?? [] : [];
    for (const secret of [...credentialsIn(value), ...randomRuns]) yield [name, secret];
  }
}

/** `value` without the secrets of the environment and of this folder's `.env`, for commands that load no suite. */
export async function withoutLocalSecrets<T>(value: T): Promise<T> {
  return localScrubber(await readEnvFile(".env"), allVariables()).value(value);
}

/** Knows the secrets of `dotEnv` and of the environment. */
export function localScrubber(
  dotEnv: Record<string, string> = {},
  variables: Record<string, string> = allVariablesIfAllowed(),
): Scrubber {
  const scrubber = new Scrubber();
  for (const secret of secretsInVariables(variables, dotEnv)) scrubber.add(...secret);
  return scrubber;
}

/** The password and the secret settings inside a URL, a connection string or a JSON object. */
export function credentialsIn(text: string): string[] {
  const password = /^[\w+:]+:\/\/[^/:@]*:([^/]+)@|^\w+:(.+)@(?:tcp|unix)\(/.exec(text)?.slice(1) ?? [];
  const settings = SETTINGS.flatMap((form) => [...text.matchAll(form)]).filter(([, name]) => isSecretName(name));
  const written = [...password, ...settings.flatMap((setting) => setting.slice(2))].filter(Boolean);
  return [...new Set(written.flatMap((secret) => [secret, withoutEscapes(secret)]))];
}

function withoutEscapes(secret: string): string {
  if (!secret.includes("%")) return String(tryJson(`"${secret}"`) ?? secret);
  return new URLSearchParams(`v=${secret.replaceAll("+", "%2B")}`).get("v")!;
}
