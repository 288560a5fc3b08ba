import { InputError } from "../base/errors.ts";
import { displayPath } from "../base/files.ts";

/** The version of every file in the store, and of exports. */
export const FORMAT = 1;

/** Refuses what another program, or a later driftgate, wrote. */
export function checkFormat(stored: unknown, path: string, what: string): void {
  const format = (stored as { format?: unknown } | undefined)?.format;
  if (format === FORMAT) return;
  const newer = typeof format === "number" && format > FORMAT;
  throw new InputError({
    file: displayPath(path),
    message: `Cannot read ${what}: ${
      newer ? `it has format ${format}, and this driftgate knows format ${FORMAT}` : `this is not a driftgate ${what}`
    }`,
    help: newer ? "upgrade driftgate" : "restore the file, or write it again with driftgate",
  });
}
