import { InputError } from "../base/errors.ts";

/** An export shows a digest of its key, from which a short one could be guessed. */
const MIN_KEY_LENGTH = 16;

/** The secret that keys the digests of a redacted export. CI gives a missing secret as empty text. */
export function redactKey(): string | undefined {
  const key = Deno.env.get("DRIFTGATE_REDACT_KEY") || undefined;
  if (key === undefined || key.length >= MIN_KEY_LENGTH) return key;
  throw new InputError({
    message: `Cannot use DRIFTGATE_REDACT_KEY: it has fewer than ${MIN_KEY_LENGTH} characters`,
    help: 'make one with "openssl rand -hex 32"',
  });
}
