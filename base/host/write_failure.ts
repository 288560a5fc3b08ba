import { InputError, messageOf } from "../model/errors.ts";
import { failureCode, lacksPermission } from "./failures.ts";
import { displayPath } from "./paths.ts";

const ANY_CAUSE = "check that the disk has room for it and can be written to, then try again";

/** Why a write fails, and what to do about it, by the system's code. */
const CAUSES: Record<string, [reason: string, help: string]> = {
  ENOSPC: ["the disk is full", "free some space on that disk, then try again"],
  EACCES: ["permission was denied", "check the permissions of the file and its folder, or name another place"],
  ENOTDIR: ["a part of its path is a file", "name another place"],
};

const DRAFT_ENDING = /\.[\da-f-]{36}\.tmp$/;

/** A name beside `path` that no other process uses, so that a rename can put the file in place in one step. */
export function draftFor(path: string): string {
  return `${path}.${crypto.randomUUID()}.tmp`;
}

/** Runs an action that writes `path` or its draft. If the system refuses, the error names the file and a remedy. */
export function writing<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** What to throw when the system refuses a write to `path` or its draft. */
export function writeFailure(path: string, error: unknown): unknown {
  if (lacksPermission(error)) return error;
  const [reason, help] = CAUSES[failureCode(error) ?? ""] ?? [messageOf(error), ANY_CAUSE];
  const file = displayPath(path.replace(DRAFT_ENDING, ""));
  return new InputError({ file, message: `Cannot write the file: ${reason}`, help });
}
