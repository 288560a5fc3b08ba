import { exists, readBytes } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";

/** Enough of a file to tell what wrote it. */
const START_BYTES = 2000;

/**
 * Refuses to write over a file, unless it is empty or starts as the command's own output does. That protects all that a
 * suite or its agent reads, with no list of those files.
 */
export function requireReplaceable(path: string, what: string, ownStart: RegExp): void {
  if (!exists(path)) return;
  const start = new TextDecoder().decode(readBytes(path).subarray(0, START_BYTES));
  if (start.trim() === "" || ownStart.test(start)) return;
  throw new InputError({
    message: `Cannot write ${what} "${
      displayPath(path)
    }": that would overwrite a file that is no ${what} of driftgate's`,
    help: "name another file, or delete this one first",
  });
}
