import { dirname, isAbsolute, relative, resolve } from "node:path";
import { InputError, messageOf } from "./errors.ts";
import { borrowUtf8, withLineFeeds } from "./text.ts";

/** The most that is read as one text. It stays under the longest string that V8 can hold. */
export const MAX_FILE_BYTES = 500 * 2 ** 20;

const utf8 = new TextDecoder("utf-8", { fatal: true });
const firstBytes = new Uint8Array(2 ** 16);

/** Reads a user's UTF-8 file, without its byte-order mark. `what` names it in errors, like "suite". */
export function readText(path: string, what: string, maxBytes: number = MAX_FILE_BYTES): string {
  const failure = (reason: string, help?: string): InputError =>
    new InputError({ file: displayPath(path), message: `Cannot read ${what}: ${reason}`, help });
  let bytes: Uint8Array | undefined;
  try {
    bytes = borrowBytes(path, maxBytes);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) throw failure("no such file", "check the path and its spelling");
    throw failure(messageOf(error));
  }
  if (!bytes) throw failure(`it is over the limit of ${maxBytes / 2 ** 20} MiB`, "split it into smaller files");
  try {
    return utf8.decode(bytes);
  } catch {
    throw failure("it is not UTF-8 text", 'save it as UTF-8 (in a spreadsheet, as "CSV UTF-8")');
  }
}

/** A file's bytes, unless it has too many. Asking for the size takes as long as reading a small file, so that waits. */
function borrowBytes(path: string, maxBytes: number): Uint8Array | undefined {
  using file = Deno.openSync(path);
  let buffer = firstBytes;
  let filled = 0;
  for (let read; (read = file.readSync(buffer.subarray(filled))) !== null;) {
    if ((filled += read) > maxBytes) return undefined;
    if (filled < buffer.length) continue;
    const { size } = file.statSync();
    if (size > maxBytes) return undefined;
    const larger = new Uint8Array(Math.max(size + 1, filled * 2));
    larger.set(buffer);
    buffer = larger;
  }
  return buffer.subarray(0, filled);
}

export function exists(path: string): boolean {
  return statOf(path) !== undefined;
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile ?? false;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory ?? false;
}

function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    return undefined;
  }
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

/** The names in a folder; none if it does not exist yet. */
export function namesIn(folder: string): string[] {
  return exists(folder) ? Array.from(Deno.readDirSync(folder), (entry) => entry.name) : [];
}

/** Writes all of the bytes: one call may take only a part. */
export function writeAll(sink: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += sink.writeSync(bytes.subarray(done));
}

/** Readers see the old content or the new, never a part. Missing folders are made. */
export function writeAtomic(path: string, content: string | Iterable<string>): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${crypto.randomUUID()}.tmp`;
  try {
    writePieces(draft, typeof content === "string" ? [content] : content);
    Deno.renameSync(draft, path);
  } catch (error) {
    if (exists(draft)) Deno.removeSync(draft);
    throw error;
  }
}

function writePieces(path: string, pieces: Iterable<string>): void {
  using file = Deno.createSync(path);
  for (const piece of pieces) writeAll(file, borrowUtf8(piece));
}

/** Runs `action` while no other process holds the lock file. The system frees it if this process is killed. */
export async function withLock<T>(path: string, action: () => T | Promise<T>): Promise<T> {
  using lock = Deno.openSync(path, { create: true, write: true });
  await lock.lock(true);
  return await action();
}

/** Like `resolve`, which would load `node:process` only to learn the working directory. */
export function absolutePath(...paths: string[]): string {
  return resolve(Deno.cwd(), ...paths);
}

/** A path as the user would type it from the working directory. */
export function displayPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const short = relative(Deno.cwd(), path);
  return short.length < path.length ? short || "." : path;
}

/** A path from a folder that reads the same on every system, as git, code hosts and stored runs need it. */
export function portablePath(path: string, from: string = Deno.cwd()): string {
  return relative(from, path).replaceAll("\\", "/");
}
