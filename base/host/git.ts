import { dirname, join } from "node:path";
import { InputError } from "../model/errors.ts";
import { exists, isLink } from "./files.ts";
import { portablePath } from "./paths.ts";
import { runProcess } from "./processes.ts";

/** What git prints, or `undefined` when it fails. Throws when git cannot be started. */
export async function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  const { code, stdout } = await runProcess(["git", ...args], { cwd });
  return code === 0 ? stdout : undefined;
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

/** Writes a commit's files under `folder`, through an index of its own: the repository at `top` is not touched. */
export async function checkOut(top: string, commit: string, folder: string): Promise<void> {
  const args = ["--work-tree", folder, "-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u", commit];
  const { code } = await runProcess(["git", ...args], { cwd: top, env: { GIT_INDEX_FILE: `${folder}.index` } });
  if (code === 0) return;
  throw new InputError({ message: `Cannot check out ${commit}`, help: "fetch its files, and check the free space" });
}
