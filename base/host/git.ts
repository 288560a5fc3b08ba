import { dirname, join, resolve } from "node:path";
import { InputError } from "../model/errors.ts";
import { exists, isLink } from "./files.ts";
import { portablePath } from "./paths.ts";
import { runProcess } from "./processes.ts";
import { copyFile, makeFolder, temporaryFolder } from "./write_files.ts";

/** What git prints, or `undefined` when it fails. Throws when git cannot be started. */
export async function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  const { code, stdout } = await runProcess(["git", ...args], { cwd });
  return code === 0 ? stdout : undefined;
}

/** The entries that a git command prints with `-z`; none when it fails. */
export async function gitList(cwd: string, command: string, ...args: string[]): Promise<string[]> {
  const printed = await git(cwd, "--no-optional-locks", command, "-z", ...args);
  return printed?.split("\0").filter(Boolean) ?? [];
}

/** The top of the repository around `cwd`, if there is one. Git follows the links in its path. */
export async function repositoryTop(cwd: string): Promise<string | undefined> {
  const printed = await git(cwd, "rev-parse", "--show-toplevel");
  return printed ? resolve(printed.trim()) : undefined;
}

/** The commit that `ref` names in the repository around `cwd`. */
export async function resolveCommit(cwd: string, ref: string): Promise<string> {
  const commit = await git(cwd, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);
  if (commit) return commit.trim();
  const shallow = (await git(cwd, "rev-parse", "--is-shallow-repository"))?.trim();
  const message = `Cannot find git ref "${ref}"`;
  if (shallow === undefined) {
    throw new InputError({ message: `${message}: this is not a git repository`, help: "run it in a checkout" });
  }
  const branch = ref.replace(/^origin\//, "");
  const refspec = branch === ref ? ref : `${branch}:refs/remotes/${ref}`;
  const depth = shallow === "true" ? "--depth=1 " : "";
  const fetch = /^HEAD|[~^]/.test(ref) ? "git fetch --unshallow" : `git fetch ${depth}origin ${refspec}`;
  throw new InputError(
    shallow === "true"
      ? { message: `${message}: this clone is shallow`, help: `run "${fetch}", or check out with "fetch-depth: 0"` }
      : { message: `${message}: no such commit here`, help: `check the spelling, or run "${fetch}"` },
  );
}

/** The text that the file at this absolute path had in `commit`, or `undefined` if it was not there. */
export function readAtCommit(commit: string, path: string): Promise<string | undefined> {
  // Today's tree may have lost a folder, or made it a link to another, so the path is given from the repository's top.
  let top = dirname(path);
  while (top !== dirname(top) && (!exists(join(top, ".git")) || isLink(top))) top = dirname(top);
  return git(top, "cat-file", "blob", `${commit}:${portablePath(path, top)}`);
}

/** Like `readAtCommit`, for a file that may have been moved to this path since. */
export async function readBeforeMove(commit: string, path: string): Promise<string | undefined> {
  const text = await readAtCommit(commit, path);
  const top = text === undefined && exists(path) && await repositoryTop(dirname(path));
  if (!top) return text;
  const former = (await renamesSince(top, commit)).get(portablePath(path, top));
  return former && await readAtCommit(commit, join(top, former));
}

/** Writes a commit's files under `folder`, through an index of its own: the repository is not touched. */
export async function checkOut(gitFolder: string, commit: string, folder: string): Promise<void> {
  using scratch = temporaryFolder();
  makeFolder(folder);
  const place = ["--git-dir", gitFolder, "--work-tree", folder, "-c", "core.sparseCheckout=false"];
  const command = ["git", ...place, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit];
  const { code } = await runProcess(command, { cwd: folder, env: { GIT_INDEX_FILE: join(scratch.path, "index") } });
  if (code === 0) return;
  throw new InputError({ message: `Cannot check out ${commit}`, help: "fetch its files, and check the free space" });
}

/** The absolute paths at which the working tree differs from `commit`. With `untracked`, files new to git count too. */
export async function changedSince(top: string, commit: string, { untracked = false } = {}): Promise<string[]> {
  const lists = await Promise.all([
    gitList(top, "diff", "--name-only", "--no-renames", "--ignore-submodules=untracked", commit, "--"),
    untracked ? gitList(top, "ls-files", "--others", "--exclude-standard") : [],
  ]);
  return Array.from(new Set(lists.flat()), (name) => resolve(top, name));
}

/** The files that git sees as moved since `commit`, staged or not, as a map from today's path to the old one. */
export async function renamesSince(top: string, commit: string): Promise<Map<string, string>> {
  // Git only pairs files that its index lists, so the new ones are listed in a copy of it.
  using scratch = temporaryFolder();
  const copy = join(scratch.path, "index");
  const index = resolve(top, (await git(top, "rev-parse", "--git-path", "index"))!.trim());
  if (exists(index)) copyFile(index, copy);
  const options = { cwd: top, env: { GIT_INDEX_FILE: copy } };
  await runProcess(["git", "add", "--intent-to-add", "--ignore-errors", "--no-all", "."], options);
  const diff = ["git", "diff", "-z", "--name-status", "--find-renames", "--diff-filter=R", "-l0", commit];
  const { stdout } = await runProcess(diff, options);
  return new Map(Array.from(stdout.matchAll(/R\d*\0([^\0]+)\0([^\0]+)\0/g), ([, from, to]) => [to, from]));
}
