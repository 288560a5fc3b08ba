import { variable } from "../host/environment.ts";
import { InputError } from "../model/errors.ts";

/** An export shows a digest of its key, from which a short one could be guessed. */
const MIN_KEY_LENGTH = 16;

/** The secret that keys the digests of a redacted export. */
export function redactKey(): string | undefined {
  const key = variable("DRIFTGATE_REDACT_KEY");
  if (key === undefined || key.length >= MIN_KEY_LENGTH) return key;
  throw new InputError({
    message: `Cannot use DRIFTGATE_REDACT_KEY: it has fewer than ${MIN_KEY_LENGTH} characters`,
    help: 'make one with "openssl rand -hex 32"',
  });
}
