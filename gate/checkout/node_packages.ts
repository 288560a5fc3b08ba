import { basename, dirname, join, relative, resolve } from "node:path";
import { exists, isFile, isFolder, readBytes, sameContent } from "../../base/host/files.ts";
import { followLinks, walk } from "../../base/host/links.ts";
import { displayPath, portablePath } from "../../base/host/paths.ts";
import { runShell } from "../../base/host/processes.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import { isObject, type JsonObject, tryJson } from "../../base/model/json.ts";
import { linkInCheckout, linksToSource, mirror } from "./links.ts";
import type { Trees } from "./trees.ts";

/** The folders that hold a `package.json`, from a list of a tree's files. */
export function packageFolders(files: string[]): string[] {
  return files.filter((file) => basename(file) === "package.json" && !file.includes("node_modules/")).map(dirname);
}

/** The names of the packages that a tree holds the source of. */
export function ownPackageNames(top: string): string[] {
  const folders = packageFolders(Array.from(walk(top), ({ path }) => portablePath(path, top)));
  return folders.map((folder) => String(manifestIn(join(top, folder)).name));
}

/** Links the repository's own packages in the checkout as they are linked in the working tree. That needs no install. */
export function linkOwnPackages(trees: Trees, folders: string[]): void {
  for (const folder of new Set([".", ...folders])) {
    const modules = join(trees.root, folder, "node_modules");
    for (const [name, own] of linksToSource(trees, join(trees.top, folder, "node_modules"))) {
      if (!exists(join(modules, name))) linkInCheckout(trees, join(modules, name), own);
    }
    for (const { installed, source } of localDependencies(trees.root, folder)) {
      const isWrong = !exists(installed) || isStaleCopy(installed, source);
      if (isWrong) linkInCheckout(trees, installed, source);
    }
  }
}

/** Some package managers copy a `file:` dependency. The candidate would then run the code as it was at the install. */
export function staleCopies(top: string, folders: string[]): Diagnostic[] {
  return folders.flatMap((folder) => localDependencies(top, folder))
    .filter(({ installed, source }) => isStaleCopy(installed, source))
    .map(({ installed, source }) => ({
      message: `Cannot run today's ${displayPath(source)}: ${displayPath(installed)} is an older copy of it`,
      help: "install the packages again",
    }));
}

/** A global prefix for `--setup` alone, so that `npm link` and `npm install -g` leave the user's as it is. */
export async function privateNpmPrefix(trees: Trees): Promise<string> {
  const prefix = join(trees.scratch, "npm");
  const { code, stdout } = await runShell("npm root --global", { cwd: trees.root });
  if (code === 0) mirror(trees, stdout.trim(), join(prefix, "lib", "node_modules"));
  return prefix;
}

function localDependencies(top: string, folder: string): { installed: string; source: string }[] {
  const manifest = manifestIn(join(top, folder));
  const wanted = [manifest.dependencies, manifest.devDependencies].filter(isObject).flatMap(Object.entries);
  return wanted.flatMap(([name, version]) => {
    const path = /^(?:file|link):(.+)/.exec(String(version))?.[1];
    const source = path && resolve(top, folder, path);
    if (!source || !isFolder(source) || relative(top, source).startsWith("..")) return [];
    return { installed: join(top, folder, "node_modules", name), source };
  });
}

function manifestIn(folder: string): JsonObject {
  const file = join(folder, "package.json");
  const manifest = isFile(file) && tryJson(new TextDecoder().decode(readBytes(file)));
  return isObject(manifest) ? manifest : {};
}

function isStaleCopy(installed: string, source: string): boolean {
  const copy = followLinks(installed);
  if (copy === followLinks(source)) return false;
  return Array.from(walk(copy)).some(({ path }) => {
    const name = relative(copy, path);
    const isCode = name !== "package.json" && !name.startsWith("node_modules");
    return isCode && isFile(join(source, name)) && !sameContent(path, join(source, name));
  });
}
