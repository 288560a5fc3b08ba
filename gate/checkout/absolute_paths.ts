import { join, relative, resolve, sep } from "node:path";
import { variable } from "../../base/host/environment.ts";
import { isLink, readBytes } from "../../base/host/files.ts";
import { gitList } from "../../base/host/git.ts";
import { followLinks } from "../../base/host/links.ts";
import { workingFolder } from "../../base/host/paths.ts";
import { writeAtomic } from "../../base/host/write_files.ts";
import { ownPath, type Trees } from "./trees.ts";

/** Prose and recorded data. A path in one of these is text, and nothing opens it. */
const DATA_FILES = ["*.md", "*.txt", "*.json", "*.jsonl", "*.csv", "*.tsv", "*.lock"];

/** An absolute path within a command line, a URL or a string of code. */
const ABSOLUTE_PATH = /(?<=^|[\s"'`=:;,([]|file:\/\/)(?:[A-Za-z]:\\|\/(?!\/))[^\s"'`:;,()[\]{}<>|&*$]+/g;

/** The text with each absolute path that leads into the working tree turned to the checkout. */
export function withOwnPaths(trees: Trees, text: string): string {
  // The name of the working tree may hold a space, at which a path otherwise ends.
  const pattern = new RegExp(`(?<![\\w.~-])${RegExp.escape(trees.top)}[^\\s"'\`:;,()[\\]{}<>|&*$]*`, "g");
  const either = new RegExp(`${pattern.source}|${ABSOLUTE_PATH.source}`, "g");
  return text.replace(either, (path) => {
    const own = ownPath(trees, path);
    return own !== path && /[\\/]$/.test(path) ? join(own, sep) : own;
  });
}

/** Turns the absolute paths in the commit's scripts and settings to the checkout. */
export async function rewriteAbsolutePaths(trees: Trees): Promise<void> {
  // The shell may know the working tree by another name, through a link.
  const asTyped = resolve(variable("PWD") ?? workingFolder(), relative(workingFolder(), trees.top));
  const patterns = [trees.top, asTyped].filter((top) => followLinks(top) === trees.top).flatMap((top) => ["-e", top]);
  const notData = DATA_FILES.map((glob) => `:!${glob}`);
  for (const name of await gitList(trees.root, "grep", "--no-index", "-lIF", ...patterns, "--", ".", ...notData)) {
    const file = join(trees.root, name);
    const text = new TextDecoder().decode(readBytes(file));
    const rewritten = withOwnPaths(trees, text);
    if (rewritten !== text && !isLink(file)) writeAtomic(file, rewritten);
  }
}
