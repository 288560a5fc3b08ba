import { dirname, isAbsolute, join, relative } from "node:path";
import { exists, isProgram } from "../../base/host/files.ts";
import { entriesIn, followLinks } from "../../base/host/links.ts";
import { isInside } from "../../base/host/paths.ts";

/** The working tree, and a commit's copy of it. */
export interface Trees {
  /** The top of the working tree. */
  top: string;
  /** The top of the checkout. */
  root: string;
  /** The temporary folder that holds the checkout, and what its processes need. */
  scratch: string;
}

/** The checkout's path for a path of the working tree, whether or not anything is there. */
export function counterpart({ top, root, scratch }: Trees, path: string): string | undefined {
  if (!isAbsolute(path) || isInside(path, scratch)) return undefined;
  const inTop = [path, followLinks(path)].find((spelling) => isInside(spelling, top) && !isInside(spelling, scratch));
  return inTop && join(root, relative(top, inTop));
}

/** Whether a path of the working tree belongs to other people's packages, which no commit holds. */
export function isInstalled({ top }: Trees, path: string): boolean {
  for (let folder = path; folder !== top && isInside(folder, top); folder = dirname(folder)) {
    if (/[\\/]node_modules$/.test(folder)) return true;
    if (entriesIn(folder).some(({ name }) => /^(pyvenv\.cfg|conda-meta)$|\.dist-info$/.test(name))) return true;
  }
  return false;
}

/** Where the commit's side looks for the code at `path`: in the checkout, unless it is installed or lies elsewhere. */
export function ownCode(trees: Trees, path: string): string {
  const real = followLinks(path);
  if (isInside(real, trees.top) && !isInstalled(trees, real)) return counterpart(trees, real) ?? path;
  const own = counterpart(trees, path);
  return own && (exists(own) || !isInstalled(trees, isInside(path, trees.top) ? path : real)) ? own : path;
}

/** Like `ownCode`, for a path that may name data. What no commit holds, such as a log or a database, is shared. */
export function ownPath(trees: Trees, path: string): string {
  const own = ownCode(trees, path);
  return own === path || exists(own) || isProgram(path) ? own : path;
}
