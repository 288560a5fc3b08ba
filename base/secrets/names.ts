// These patterns read a name in snake case, so `accessToken`, `ACCESS_TOKEN` and `access-token` are one name.
const SECRET_PATTERNS = [
  /secret(?!ar)|passw|passcode|passphrase|conn(ection)?_?str/,
  /((?<!mon|tur|hoc|don|whis|joc)key|token|credentials?)(_|$)/,
  /(^|_)(auth|authorization|pass|pat|pwd|sig)(_|$)|access_signature/,
  /(^|_)cookie(_value|_header|_string|_\d+)?$/,
];
const SETTING =
  /(^|_)(model|provider|url|uri|api_base|endpoint|host|user|region|dir|path|file|sock|env|level|mode|name|type|version|locale|count|limit)$|^git_config_key/;

/** The headers in which a model's provider takes its own key. */
export const API_KEY_HEADER = /^(authorization|(x-|x-goog-)?api-key)$/i;

/** Whether a variable, header, parameter or field of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const words = snakeCase(name);
  return !SETTING.test(words) && SECRET_PATTERNS.some((pattern) => pattern.test(words));
}

/** Whether the name is that of a setting, like `TOKEN_URL`, whose value may rightly appear in an answer. */
export function isSettingName(name: string): boolean {
  return SETTING.test(snakeCase(name));
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|[^A-Za-z\d]+/g, "_").toLowerCase();
}
