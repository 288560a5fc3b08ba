import { basename, dirname, join } from "node:path";
import { exists } from "../base/host/files.ts";
import { gitList, readAtCommit, renamesSince } from "../base/host/git.ts";
import { followLinks } from "../base/host/links.ts";
import { isInside, portablePath, workingFolder } from "../base/host/paths.ts";
import { findSuite, SUITE_NAMES } from "../suite/find_suite.ts";

export const NEW_SUITE_HELP =
  '"check" takes a suite for new if git tracks it and the change removes no other; move one without editing it';

/** Whether it has a top-level key that only a suite has, in any dialect, as YAML or as JSON. */
export function isSuiteText(text: string): boolean {
  return /^(targets|providers|prompts)\s*:|"(targets|providers|prompts)"\s*:/m.test(text);
}

/** The path that the suite at `today` had in `commit`, following a move or a rename. `top` is the repository's. */
export async function suiteAtCommit(top: string, commit: string, today: string): Promise<string | undefined> {
  const file = isInside(today, top) ? today : followLinks(today);
  const usualNames = SUITE_NAMES.map((name) => join(dirname(file), name));
  // A suite that is found by its usual name is whichever the commit would have found, so none can shadow it.
  const wasFound = today === findSuite(workingFolder());
  return await firstAtCommit(commit, wasFound ? usualNames : [file]) ??
    await beforeItMoved(top, commit, file) ??
    await firstAtCommit(commit, usualNames.includes(file) ? usualNames : []);
}

async function firstAtCommit(commit: string, files: string[]): Promise<string | undefined> {
  for (const file of files) {
    if (await readAtCommit(commit, file) !== undefined) return file;
  }
}

async function beforeItMoved(top: string, commit: string, file: string): Promise<string | undefined> {
  const renames = await renamesSince(top, commit);
  const renamed = renames.get(portablePath(file, top));
  if (renamed) return join(top, renamed);

  // It was edited too much for git to know it. It is then one of the suites that are gone and went nowhere else.
  const movedAway = new Set(renames.values());
  const gone: string[] = [];
  for (const name of await gitList(top, "ls-tree", "-r", "--name-only", commit)) {
    const path = join(top, name);
    if (!/\.(ya?ml|json)$/.test(name) || movedAway.has(name) || exists(path)) continue;
    if (isSuiteText(await readAtCommit(commit, path) ?? "")) gone.push(path);
  }
  const formerFolders = Array.from(renames).flatMap(([to, from]) =>
    dirname(join(top, to)) === dirname(file) ? dirname(join(top, from)) : []
  );
  const guesses = [
    gone.filter((path) => formerFolders.includes(dirname(path))),
    gone.filter((path) => basename(path) === basename(file)),
    gone,
  ];
  return guesses.find((paths) => paths.length === 1)?.[0];
}
