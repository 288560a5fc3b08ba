import { basename, dirname, join } from "node:path";
import { isFolder, isLink } from "./files.ts";
import { runtime } from "./runtime.ts";
import { makeFolder } from "./write_files.ts";

/** Makes `path` a link to `target`, which need not exist. It replaces a folder or a link. */
export function writeLink(path: string, target: string): void {
  removeEntry(path);
  makeFolder(dirname(path));
  // Only Windows reads the type, and a junction needs no privilege there.
  runtime.symlink(target, path, isFolder(target) ? "junction" : "file");
}

/** Removes a folder or a link, but never what a link leads to. */
export function removeEntry(path: string): void {
  if (isLink(path) || isFolder(path)) runtime.remove(path);
}

/** Where a path leads once its links are followed, as far as it exists. */
export function followLinks(path: string): string {
  try {
    return runtime.realPath(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(followLinks(parent), basename(path));
  }
}

/** What a folder holds. One that is missing or cannot be read holds nothing. */
export function entriesIn(folder: string): { name: string; isLink: boolean; isFolder: boolean }[] {
  try {
    return Array.from(
      runtime.readFolder(folder),
      ({ name, isSymlink, isDirectory }) => ({ name, isLink: isSymlink, isFolder: isDirectory }),
    );
  } catch {
    return [];
  }
}

/** Every file and link under a folder. Links are not followed. */
export function* walk(folder: string): Iterable<{ path: string; isLink: boolean }> {
  for (const { name, isLink, isFolder } of entriesIn(folder)) {
    if (isFolder) yield* walk(join(folder, name));
    else yield { path: join(folder, name), isLink };
  }
}
