/** The secret that keys the digests of a redacted export. CI gives a missing secret as empty text. */
export function redactKey(): string | undefined {
  return Deno.env.get("DRIFTGATE_REDACT_KEY") || undefined;
}
