import { join, relative } from "node:path";
import { exists, isFile, isFolder, isProgram, mayRead, readBytes, sizeOf } from "../base/host/files.ts";
import { changedSince, git, gitList, repositoryTop } from "../base/host/git.ts";
import { entriesIn, followLinks } from "../base/host/links.ts";
import { portablePath } from "../base/host/paths.ts";
import { fingerprint, sha256 } from "../base/model/digest.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { outsideExam } from "../suite/exam/exam_files.ts";
import { functionsOf, runsOwnCode } from "../suite/own_code.ts";
import { realServerOf } from "../suite/stubs/stubs.ts";
import type { Suite, Target } from "../suite/types.ts";

/** A larger file is told by its size, so that a model's weights do not slow each run down. */
const MAX_HASHED_BYTES = 16 * 2 ** 20;

/** How many folders down programs are looked for outside git, where nothing says which files are the project. */
const MAX_DEPTH = 3;

const INSTALLED = ["node_modules", "site-packages"];

/**
 * Tells apart two working trees of one commit: by the edits to tracked files, and by new programs. Other new files are
 * mostly logs and reports. The exam's files are left out, since a run records what matters in them.
 */
export async function uncommittedDigest(suite: Suite): Promise<string | undefined> {
  const top = await repositoryTop(suite.dir);
  // With permission to read only part of the repository, the suite's folder is all that can be told of.
  if (!top || !mayRead(top)) return await programsDigest(suite);
  return await digestOf(outsideExam(await editsIn(top, "HEAD"), suite), top);
}

/** Whether the code that a target could run differs from that of a stored run, as far as the run and git can tell. */
export async function codeChangedSince({ header, path }: StoredRun, suite: Suite): Promise<boolean> {
  const { commit, dirty, edits_digest } = header.provenance;
  const top = await repositoryTop(suite.dir).catch(() => undefined);
  if (dirty === undefined || (top && !mayRead(top))) {
    return edits_digest !== undefined && edits_digest !== await programsDigest(suite);
  }
  if (!top || !commit || await git(top, "cat-file", "-e", commit) === undefined) return false;
  const edited = outsideExam(await editsIn(top, commit), suite).filter((file) => file !== followLinks(path));
  return edits_digest !== await digestOf(edited, top);
}

/** Stands in for a commit outside git. */
export async function programsDigest(suite: Suite): Promise<string | undefined> {
  const dir = followLinks(suite.dir);
  return suite.targets.some(runsOwnCode)
    ? await digestOf(outsideExam(programsIn(dir, MAX_DEPTH), suite), dir)
    : undefined;
}

/** Covers the programs of the suite's folder that a command names, which any copy of the project must have. */
export function commandDigest({ dir }: Suite, target: Target): Promise<string | undefined> {
  const files = functionsOf(target).map(({ path }) => relative(dir, path));
  const words = target.kind === "agent" ? [...target.command, ...files] : files;
  const named = [...words, ...realServerOf(target)?.command ?? []].map((word) => join(dir, word)).filter((path) =>
    isProgram(path) && !/[\\/]\.?venv[\\/]/.test(path)
  );
  return digestOf(named, dir);
}

async function editsIn(top: string, commit: string): Promise<string[]> {
  const [edited, added] = await Promise.all([
    changedSince(top, commit),
    gitList(top, "ls-files", "--others", "--exclude-standard", ...INSTALLED.map((name) => `--exclude=${name}`)),
  ]);
  return [...edited, ...added.map((name) => join(top, name)).filter(isProgram)];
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
  if (isSubmodule) return [await git(path, "rev-parse", "HEAD"), await digestOf(await editsIn(path, "HEAD"), path)];
  if (!isFile(path)) return "missing";
  try {
    return sizeOf(path) > MAX_HASHED_BYTES ? sizeOf(path) : await sha256(readBytes(path));
  } catch {
    // What this process cannot read, the agents that it starts cannot read either.
    return "unreadable";
  }
}
