import { InputError, messageOf } from "../model/errors.ts";
import { withLineFeeds } from "../model/text.ts";
import { failureCode, lacksPermission } from "./failures.ts";
import { absolutePath, displayPath } from "./paths.ts";
import { runtime } from "./runtime.ts";
import type { FileInfo } from "./runtime/types.ts";

/** The most that is read as one text. It stays under the longest string that V8 can hold. */
export const MAX_FILE_BYTES = 500 * 2 ** 20;

const PROGRAM_NAME = /\.(py|[cm]?[jt]sx?|sh|rb|go|rs|java|jar|php|pl|exe|bat|ps1)$/;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Reads a user's UTF-8 file, without its byte-order mark. `what` names it in errors, like "suite". */
export function readText(path: string, what: string, maxBytes: number = MAX_FILE_BYTES): string {
  const failure = (reason: string, help?: string): InputError =>
    new InputError({ file: displayPath(path), message: `Cannot read ${what}: ${reason}`, help });
  let bytes: Uint8Array | undefined;
  try {
    const { size, isFile } = runtime.stat(path);
    // A pipe can be read only once.
    const text = isFile && size <= maxBytes ? readSoundText(path) : undefined;
    if (text !== undefined) return text;
    if (size <= maxBytes) bytes = readBytes(path);
  } catch (error) {
    if (failureCode(error) === "ENOENT") throw failure("no such file", "check the path and its spelling");
    throw failure(messageOf(error));
  }
  if (!bytes) throw failure(`it is over the limit of ${maxBytes / 2 ** 20} MiB`, "split it into smaller files");
  try {
    return utf8.decode(bytes);
  } catch {
    throw failure("it is not UTF-8 text", 'save it as UTF-8 (in a spreadsheet, as "CSV UTF-8")');
  }
}

/** Keeps no copy of the bytes. Bad ones become U+FFFD, so for text that has one, only the bytes can tell. */
function readSoundText(path: string): string | undefined {
  const text = runtime.readText(path);
  if (text.includes("\uFFFD")) return undefined;
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}

export function readBytes(path: string): Uint8Array<ArrayBuffer> {
  return runtime.readBytes(path);
}

export function exists(path: string): boolean {
  return statOf(path) !== undefined;
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile ?? false;
}

/** Source code by its name, or a file that may be run. */
export function isProgram(path: string): boolean {
  return isFile(path) && (PROGRAM_NAME.test(path) || ((modeOf(path) ?? 0) & 0o100) !== 0);
}

export function sizeOf(path: string): number {
  return statOf(path)?.size ?? 0;
}

export function sameContent(one: string, other: string): boolean {
  if (!isFile(one) || !isFile(other) || sizeOf(one) !== sizeOf(other)) return false;
  const bytes = readBytes(other);
  return readBytes(one).every((byte, index) => byte === bytes[index]);
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory ?? false;
}

export function isLink(path: string): boolean {
  return statOf(path, runtime.lstat)?.isSymlink ?? false;
}

/** The permission bits of a file, where it exists and the system has them. */
export function modeOf(path: string): number | undefined {
  return statOf(path)?.mode ?? undefined;
}

function statOf(path: string, stat: (path: string) => FileInfo = runtime.stat): FileInfo | undefined {
  try {
    return stat(path);
  } catch (error) {
    if (lacksPermission(error)) throw error;
    return undefined;
  }
}

/** Whether this process was given permission to read the path. It never asks for it. */
export function mayRead(path: string): boolean {
  return runtime.isAllowed({ name: "read", path });
}

/** The names in a folder; none if it does not exist yet. */
export function namesIn(folder: string): string[] {
  return exists(folder) ? Array.from(runtime.readFolder(folder), (entry) => entry.name) : [];
}

/** The path that `pattern` names from `dir`, or else the files that it matches as a glob, in order. */
export async function filesMatching(
  pattern: string,
  dir: string,
  options?: { expandDirectories: boolean },
): Promise<string[]> {
  const path = absolutePath(dir, pattern);
  if (exists(path)) return [path];
  if (!isGlob(pattern)) return [];
  const { globSync } = await import("tinyglobby");
  return globSync(pattern, { cwd: dir, absolute: true, ...options }).sort();
}

export function isGlob(pattern: string): boolean {
  return /[*?[{]/.test(pattern);
}

/** The variables of a `.env` file; none if there is no such file. A folder of that name is a Python environment. */
export async function readEnvFile(path: string): Promise<Record<string, string>> {
  if (!isFile(path)) return {};
  const { parseEnv } = await import("node:util");
  return parseEnv(withLineFeeds(readText(path, "environment file"))) as Record<string, string>;
}
