import { join, resolve } from "node:path";
import { exists, isFile, isFolder, isProgram, readBytes, sizeOf } from "../base/host/files.ts";
import { changedSince, git, gitList, repositoryTop } from "../base/host/git.ts";
import { entriesIn, followLinks } from "../base/host/links.ts";
import { portablePath } from "../base/host/paths.ts";
import { fingerprint, sha256 } from "../base/model/digest.ts";
import type { Suite, Target } from "../suite/types.ts";

/** A larger file is told by its size, so that a model's weights do not slow each run down. */
const MAX_HASHED_BYTES = 16 * 2 ** 20;

/** How many folders down programs are looked for outside git, where nothing says which files are the project. */
const MAX_DEPTH = 3;

const INSTALLED = ["node_modules", "site-packages"];

/**
 * Tells apart two working trees of one commit: by the edits to tracked files, and by new programs. Other new files are
 * mostly logs and reports. The suite and its policy are left out, since a run records what matters in them.
 */
export async function uncommittedDigest(suite: Suite): Promise<string | undefined> {
  const top = await repositoryTop(suite.dir);
  const settings = [suite.file, suite.policy].flatMap((file) => file ? followLinks(resolve(suite.dir, file)) : []);
  return top && await editsIn(top, settings);
}

/** Stands in for a commit outside git. */
export async function programsDigest(suite: Suite): Promise<string | undefined> {
  const runsCode = suite.targets.some(({ kind }) => kind === "agent" || kind === "function");
  return runsCode ? await digestOf(programsIn(suite.dir, MAX_DEPTH), suite.dir) : undefined;
}

/** Covers the programs of the suite's folder that a command names, which any copy of the project must have. */
export function commandDigest({ dir }: Suite, target: Target): Promise<string | undefined> {
  const words = target.kind === "agent" ? target.command : [];
  const named = words.map((word) => join(dir, word)).filter((path) =>
    isProgram(path) && !/[\\/]\.?venv[\\/]/.test(path)
  );
  return digestOf(named, dir);
}

async function editsIn(top: string, leftOut: string[]): Promise<string | undefined> {
  const [edited, added] = await Promise.all([
    changedSince(top, "HEAD"),
    gitList(top, "ls-files", "--others", "--exclude-standard", ...INSTALLED.map((name) => `--exclude=${name}`)),
  ]);
  const programs = added.map((name) => join(top, name)).filter(isProgram);
  return digestOf([...edited, ...programs].filter((path) => !leftOut.includes(path)), top);
}

function programsIn(folder: string, depth: number): string[] {
  if (exists(join(folder, "pyvenv.cfg"))) return [];
  return entriesIn(folder).flatMap(({ name, isFolder }) => {
    const path = join(folder, name);
    if (!isFolder) return isProgram(path) ? path : [];
    return depth === 0 || name.startsWith(".") || INSTALLED.includes(name) ? [] : programsIn(path, depth - 1);
  });
}

async function digestOf(paths: string[], from: string): Promise<string | undefined> {
  const contents: Record<string, unknown> = {};
  for (const path of paths) contents[portablePath(path, from)] = await contentOf(path);
  return paths.length === 0 ? undefined : fingerprint(contents);
}

async function contentOf(path: string): Promise<unknown> {
  const isSubmodule = isFolder(path) && exists(join(path, ".git"));
  if (isSubmodule) return [await git(path, "rev-parse", "HEAD"), await editsIn(path, [])];
  if (!isFile(path)) return "missing";
  return sizeOf(path) > MAX_HASHED_BYTES ? sizeOf(path) : await sha256(readBytes(path));
}
