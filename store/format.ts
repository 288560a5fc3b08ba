import { displayPath } from "../base/host/paths.ts";
import { InputError, refuseNewer } from "../base/model/errors.ts";

/** The version of every file in the store, and of exports. */
export const FORMAT = 1;

/** Refuses what another program, or a later driftgate, wrote. */
export function checkFormat(stored: unknown, path: string, what: string): void {
  const format = (stored as { format?: unknown } | undefined)?.format;
  if (format === FORMAT) return;
  const file = displayPath(path);
  refuseNewer(`Cannot read ${what}`, { file }, "format", format, FORMAT);
  throw new InputError({
    file,
    message: `Cannot read ${what}: this is not a driftgate ${what}`,
    help: "restore the file, or write it again with driftgate",
  });
}
