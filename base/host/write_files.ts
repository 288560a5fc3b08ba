import { dirname } from "node:path";
import { exists, modeOf } from "./files.ts";
import { OpenFile } from "./open_file.ts";
import { realPath } from "./paths.ts";
import { runtime } from "./runtime.ts";
import { draftFor, writing } from "./write_failure.ts";

/** Readers see the old content or the new, never a part. The file keeps its mode, and missing folders are made. */
export function writeAtomic(path: string, content: string | Iterable<string>): void {
  throughDraft(path, (draft) => writeNew(draft, content, modeOf(path)));
}

function throughDraft(path: string, write: (draft: string) => void): void {
  const draft = draftFor(path);
  try {
    write(draft);
    rename(draft, path);
  } catch (error) {
    remove(draft);
    throw error;
  }
}

/** Writes a file that must not exist yet. Missing folders are made, and a failure leaves no part of the file. */
export function writeNew(path: string, content: string | Iterable<string>, mode?: number): void {
  makeFolder(dirname(path));
  using file = new OpenFile(path, "new");
  try {
    if (mode !== undefined) runtime.chmod(path, mode);
    for (const piece of typeof content === "string" ? [content] : content) file.write(piece);
  } catch (error) {
    remove(path);
    throw error;
  }
}

export function appendText(path: string, text: string): void {
  using file = new OpenFile(path, "append");
  file.write(text);
}

export function makeFolder(path: string): void {
  writing(path, () => runtime.makeFolder(path));
}

/** A new, empty folder that is removed with all that it holds. */
export function temporaryFolder(): Disposable & { path: string } {
  const path = realPath(runtime.makeTemporaryFolder("driftgate-"));
  return { path, [Symbol.dispose]: () => remove(path) };
}

export function rename(from: string, to: string): void {
  writing(to, () => runtime.rename(from, to));
}

/** Like `writeAtomic`, with the content of another file. */
export function copyAtomic(from: string, to: string): void {
  makeFolder(dirname(to));
  throughDraft(to, (draft) => writing(to, () => runtime.copyFile(from, draft)));
}

/** Removes a file or a folder, if it is there. */
export function remove(path: string): void {
  if (exists(path)) runtime.remove(path);
}

export function copyFile(from: string, to: string): void {
  runtime.copyFile(from, to);
}
