import { basename, dirname, join } from "node:path";
import { exists } from "../../base/host/files.ts";
import { entriesIn, followLinks, removeEntry, walk, writeLink } from "../../base/host/links.ts";
import { isInside } from "../../base/host/paths.ts";
import { counterpart, isInstalled, ownPath, type Trees } from "./trees.ts";

const FOLDER_OF_PACKAGES = /[\\/]node_modules([\\/](@[^\\/]+|\.bin))?$/;

/** Turns the checkout's links that lead into the working tree, whether the commit or `--setup` made them. */
export function turnLinks(trees: Trees): void {
  for (const { path, isLink } of [...walk(trees.root)]) {
    const target = isLink ? followLinks(path) : path;
    if (isInside(target, trees.scratch)) continue;
    if (FOLDER_OF_PACKAGES.test(path)) {
      removeEntry(path);
      mirror(trees, target, path);
    } else if (isSource(trees, target)) {
      const own = ownPath(trees, target);
      // A link to the working tree's file of its own name is how `--setup` borrows one.
      if (own !== target && own !== path) writeLink(path, own);
    }
  }
}

/** The links in a folder of programs or packages that lead to the working tree's code, with where they should lead. */
export function linksToSource(trees: Trees, folder: string): [name: string, own: string][] {
  return packagesIn(folder).flatMap(({ name, isLink }): [string, string][] => {
    const target = isLink && followLinks(join(folder, name));
    return target && isSource(trees, target) ? [[name, counterpart(trees, target)!]] : [];
  });
}

/** Fills `copy` with links to the packages of `folder`. Those that are the working tree's code lead to the commit's. */
export function mirror(trees: Trees, folder: string, copy: string): void {
  const own = new Map(linksToSource(trees, folder));
  for (const { name } of packagesIn(folder)) writeLink(join(copy, name), own.get(name) ?? join(folder, name));
}

/** Gives the checkout the working tree's uncommitted `.env` files, for agents that read them themselves. */
export function lendDotEnvFiles(trees: Trees, untracked: string[]): void {
  lend(trees, untracked.filter((path) => /^\.env(\.|$)/.test(basename(path)) && !isInstalled(trees, path)));
}

/** Links those of these paths of the working tree into the checkout that it lacks. */
export function lend(trees: Trees, paths: string[]): void {
  for (const path of paths) {
    const own = counterpart(trees, path);
    if (own && exists(dirname(own)) && !exists(own)) linkInCheckout(trees, own, path);
  }
}

/** Writes nothing where a link on the way leads out of the checkout, to a folder of the user's. */
export function linkInCheckout({ scratch }: Trees, path: string, target: string): void {
  if (isInside(followLinks(dirname(path)), scratch)) writeLink(path, target);
}

function isSource(trees: Trees, realPath: string): boolean {
  return isInside(realPath, trees.top) && !isInside(realPath, trees.scratch) && !isInstalled(trees, realPath);
}

/** Node keeps scoped packages, and the packages' programs, one folder down. */
function packagesIn(folder: string): { name: string; isLink: boolean }[] {
  return entriesIn(folder).flatMap((entry) => {
    if (!entry.isFolder || !/^@|^\.bin$/.test(entry.name)) return [entry];
    return entriesIn(join(folder, entry.name)).map((inner) => ({ ...inner, name: join(entry.name, inner.name) }));
  });
}
