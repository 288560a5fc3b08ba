import { join } from "node:path";
import { exists } from "../../base/host/files.ts";
import { checkOut, git, gitList } from "../../base/host/git.ts";
import { displayPath } from "../../base/host/paths.ts";
import { runProcess } from "../../base/host/processes.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import { shortCommit } from "../../base/model/text.ts";

/** One repository's part of a checkout. */
interface Part {
  gitFolder: string;
  commit: string;
  /** Its folder in the working tree. */
  working: string;
  /** Its folder in the checkout. */
  folder: string;
}

/** Checks a commit out with its submodules, each at the commit that it pins. Returns what keeps the sides from that. */
export async function checkOutWithSubmodules(part: Part): Promise<Diagnostic[]> {
  await checkOut(part.gitFolder, part.commit, part.folder);
  const problems: Diagnostic[] = [];
  for (const [name, path] of await submodulesIn(part.folder)) {
    const working = join(part.working, path);
    const commit = await revision(part.gitFolder, `${part.commit}:${path}`);
    const gitFolder = [join(part.gitFolder, "modules", name), join(working, ".git")].find(exists);
    // One that was never cloned is empty on both sides.
    if (!commit || !gitFolder) continue;
    const shown = displayPath(working);
    if (!await hasOrFetches(gitFolder, commit, part.folder)) {
      problems.push({
        message: `Cannot check out the submodule ${shown}: it lacks commit ${shortCommit(commit)}`,
        help: `run "git -C ${shown} fetch origin ${commit}"`,
      });
      continue;
    }
    const pinned = await revision(part.gitFolder, `:0:${path}`);
    if (pinned && pinned !== commit && await revision(gitFolder, "HEAD") === commit) {
      problems.push({
        message: `Cannot run today's submodule ${shown}: the working tree still has the baseline's version of it`,
        help: 'run "git submodule update --recursive"',
      });
    }
    problems.push(...await checkOutWithSubmodules({ gitFolder, commit, working, folder: join(part.folder, path) }));
  }
  return problems;

  async function revision(gitFolder: string, name: string): Promise<string | undefined> {
    return (await git(part.folder, ...inRepository(gitFolder), "rev-parse", "--verify", "--quiet", name))?.trim();
  }
}

/** The name and path of each submodule that a checked-out folder declares. */
async function submodulesIn(folder: string): Promise<[name: string, path: string][]> {
  if (!exists(join(folder, ".gitmodules"))) return [];
  const settings = await gitList(folder, "config", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$");
  return settings.map((setting) => {
    const [key, path] = setting.split("\n");
    return [key.slice("submodule.".length, -".path".length), path];
  });
}

/** A shallow clone has only today's commit of a submodule. `git submodule update` would fetch another too. */
async function hasOrFetches(gitFolder: string, commit: string, cwd: string): Promise<boolean> {
  const repository = inRepository(gitFolder);
  if (await git(cwd, ...repository, "cat-file", "-e", commit) !== undefined) return true;
  const fetch = ["git", ...repository, "fetch", "--quiet", "--no-tags", "origin", commit];
  return (await runProcess(fetch, { cwd, env: { GIT_TERMINAL_PROMPT: "0" } })).code === 0;
}

/** A submodule's settings name its folder in the working tree, which may be gone today. */
function inRepository(gitFolder: string): string[] {
  return ["--git-dir", gitFolder, "--work-tree", "."];
}
