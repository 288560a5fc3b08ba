import { displayPath } from "../base/host/paths.ts";
import { InputError, refuseNewer } from "../base/model/errors.ts";
import type { RunLine } from "./run_lines.ts";

/** The version of every file in the store, and of exports. */
export const FORMAT = 2;

/** Gives the format of a stored value. Refuses what another program, or a later driftgate, wrote. */
export function checkFormat(stored: unknown, path: string, what: string): number {
  const format = (stored as { format?: unknown } | undefined)?.format;
  if (format === 1 || format === FORMAT) return format;
  const file = displayPath(path);
  refuseNewer(`Cannot read ${what}`, { file }, "format", format, FORMAT);
  throw new InputError({
    file,
    message: `Cannot read ${what}: this is not a driftgate ${what}`,
    help: "restore the file, or write it again with driftgate",
  });
}

/**
 * Brings a line of a run up to today's format. Format 2 only added fields, so each sample stays as it was written. It is
 * marked, since its lack of turns and statuses does not mean that there were none, and the mark goes with it into
 * exports, merges and resumed runs.
 */
export function migrate(line: RunLine, format: number): RunLine {
  const sample = line.sample ?? line.outcome;
  if (format === 1 && sample) sample.from_format = 1;
  return line;
}
