/** The name of a variable, header or parameter that holds a credential. */
export const SECRET_NAME =
  /(key|token|credentials?|[-_]pwd|(^|[-_])(auth|pass|pat|authorization|cookie|sig))($|[-_])|secret|passw/i;

/** The name of a setting. Its value may rightly appear in an answer. */
export const SETTING_NAME =
  /(^|_)(model|provider|url|uri|api_base|endpoint|host|user|region|dir|path|file|sock|env|level|mode|name|type|version|locale)$|^GIT_CONFIG_KEY/i;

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
    const unexplained = dotEnv[name] === value && !ORDINARY.test(value);
    if (!SETTING_NAME.test(name) && (SECRET_NAME.test(name) || unexplained)) yield [name, value];
    if (!value.includes("://")) continue;
    for (const secret of [...credentialsIn(value), ...value.match(RANDOM_RUN) ?? []]) yield [name, secret];
  }
}

export function credentialsIn(url: string): string[] {
  const password = /^[\w+]+:\/\/[^/:@]*:([^/]+)@/.exec(url)?.[1] ?? [];
  const parameters = [...url.matchAll(/[?&]([\w-]+)=([^&#]+)/g)].filter(([, name]) => SECRET_NAME.test(name));
  return [password, parameters.map(([, , value]) => value)].flat();
}
