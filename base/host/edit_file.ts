import { dirname } from "node:path";
import { withLineFeeds } from "../model/text.ts";
import { exists, readBytes, readText } from "./files.ts";
import { passingLock } from "./locks.ts";
import { realPath } from "./paths.ts";
import { makeFolder, writeAtomic } from "./write_files.ts";

/** The text of a file that is about to be edited, with line feeds. It is empty if there is no such file yet. */
export function textToEdit(path: string, what: string): string {
  return exists(path) ? withLineFeeds(readText(path, what)) : "";
}

/**
 * Replaces a user's file with what `edit` makes of its text, while other driftgate processes wait to do the same. Its
 * line ends, byte-order mark and mode stay, and so does a link to it. `what` names it in errors, like "dataset".
 */
export async function editText(file: string, what: string, edit: (text: string) => string): Promise<void> {
  const path = exists(file) ? realPath(file) : file;
  makeFolder(dirname(path));
  using _lock = await passingLock(`${path}.lock`);
  const before = exists(path) ? readText(path, what) : "";
  const mark = exists(path) && readBytes(path)[0] === 0xef && readBytes(path)[1] === 0xbb ? "\ufeff" : "";
  const lineEnd = /\r\n?|\n/.exec(before)?.[0] ?? "\n";
  writeAtomic(path, mark + edit(withLineFeeds(before)).replaceAll("\n", lineEnd));
}
