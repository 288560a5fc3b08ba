import { Refusal } from "../base/model/errors.ts";
import { clip } from "../base/model/text.ts";

export const DEFAULT_ALIAS = "current";

const MAX_NAME_LENGTH = 100;
// Lower case only, so that no two names are one file on macOS or Windows.
const NAME = /^[a-z0-9](?:[a-z0-9._-]*[a-z0-9])?$/;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/;
const LIKE_A_VERSION = /^(?:v?\d[\d.]*|latest)$/;

export function isName(name: string): boolean {
  return name.length <= MAX_NAME_LENGTH && NAME.test(name) && !WINDOWS_DEVICE.test(name);
}

/** Returns the name if it is safe as a file's name on every system. */
export function checkName(name: string, what: string = "a prompt"): string {
  if (isName(name)) return name;
  const lower = name.toLowerCase();
  const rule = WINDOWS_DEVICE.test(lower)
    ? "Windows reserves it"
    : `a name is up to ${MAX_NAME_LENGTH} lower-case letters and digits, with ".", "_" or "-" between them`;
  throw new Refusal(
    `Cannot use "${clip(name, 120)}" to name ${what}: ${rule}`,
    isName(lower) ? `write "${lower}"` : 'choose a name like "support-triage"',
  );
}

export function checkAlias(alias: string): string {
  if (!LIKE_A_VERSION.test(alias)) return checkName(alias, "an alias");
  throw new Refusal(
    `Cannot use "${alias}" to name an alias: it looks like a version`,
    `a version is a whole number, and an alias is a word like "${DEFAULT_ALIAS}" or "staging"`,
  );
}

/** The number in `4` or `v4`. Anything else is an alias. */
export function versionIn(ref: string): number | undefined {
  return /^v?\d{1,15}$/.test(ref) ? Number(ref.replace("v", "")) : undefined;
}
