import { variable } from "../host/environment.ts";
import { InputError } from "../model/errors.ts";

/** An export shows a digest of its key, from which a short one could be guessed. */
const MIN_KEY_LENGTH = 16;

const MAKE_ONE = 'make one with "openssl rand -hex 32", and keep it as a CI secret';

/** The secret that keys the digests of a redacted export. */
export function redactKey(): string | undefined {
  const key = variable("DRIFTGATE_REDACT_KEY");
  if (key === undefined || key.length >= MIN_KEY_LENGTH) return key;
  throw new InputError({
    message: `Cannot use DRIFTGATE_REDACT_KEY: it has fewer than ${MIN_KEY_LENGTH} characters`,
    help: MAKE_ONE,
  });
}

/** Without a key, a short value could be guessed from its digest. */
export function requiredRedactKey(): string {
  const key = redactKey();
  if (key !== undefined) return key;
  throw new InputError({ message: "Cannot redact: DRIFTGATE_REDACT_KEY is not set", help: MAKE_ONE });
}
