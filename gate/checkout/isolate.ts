import { delimiter, join, resolve } from "node:path";
import { allVariables, variable } from "../../base/host/environment.ts";
import { exists } from "../../base/host/files.ts";
import { gitList } from "../../base/host/git.ts";
import { walk, writeLink } from "../../base/host/links.ts";
import { portablePath, workingFolder } from "../../base/host/paths.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import { openEnvironment } from "../../runners/environment.ts";
import { runsOwnCode } from "../../suite/own_code.ts";
import type { Suite } from "../../suite/types.ts";
import { rewriteAbsolutePaths } from "./absolute_paths.ts";
import { lendDotEnvFiles, turnLinks } from "./links.ts";
import { linkOwnPackages, packageFolders, staleCopies } from "./node_packages.ts";
import { askPython, PROGRAMS, type Tree, withHook, writeHook } from "./python.ts";
import { type Installs, ownUvEnvironment, runSetup } from "./setup.ts";
import { counterpart, type Trees } from "./trees.ts";
import { pathName, turnedVariables } from "./variables.ts";

/** What keeps each side's processes to its own code. */
export interface Isolation {
  /** The counterpart of the folder in which the user stands. */
  cwd: string;
  /** The variables for the commit's processes, given the `.env` that they run with. */
  baseline(dotEnv: Record<string, string>): Record<string, string>;
  /** The variables for the working tree's processes. */
  candidate: Record<string, string>;
  /** The folder of the commit's Python hook, in a repository that has Python. */
  hook?: string;
  problems: Diagnostic[];
}

/** Runs `setup` in the checkout, and turns all that leads from there into the working tree to the commit's own files. */
export async function isolate(trees: Trees, today: Suite, setup?: string): Promise<Isolation> {
  const { top, root } = trees;
  const here = counterpart(trees, workingFolder());
  const cwd = here && exists(here) ? here : root;
  const own: Tree = { top: root, files: Array.from(walk(root), ({ path }) => portablePath(path, root)) };
  const [working, untracked] = await Promise.all([workingTree(top), untrackedIn(top), rewriteAbsolutePaths(trees)]);
  const packages = packageFolders(own.files);

  let installs: Installs = { programs: [], variables: {} };
  if (setup) {
    const { scrubber } = openEnvironment(today);
    const hook = writeHook(trees, own, working, true);
    installs = await runSetup(trees, { command: setup, cwd, hook, usesNpm: packages.length > 0, scrubber });
  }
  turnLinks(trees);
  linkOwnPackages(trees, packages);
  lendDotEnvFiles(trees, untracked);

  const hasPython = setup !== undefined || [...own.files, ...working.files].some((file) => file.endsWith(".py"));
  const hook = hasPython ? writeHook(trees, own, working) : undefined;
  if (hook && (setup || today.targets.some(runsOwnCode))) await layEnvironments(trees, untracked, hook);
  const todayPath = variable("PYTHONPATH") ?? today.env.PYTHONPATH;
  return {
    cwd,
    hook,
    problems: today.targets.some(runsOwnCode) ? staleCopies(top, packageFolders(working.files)) : [],
    candidate: hook ? { PYTHONPATH: withHook(writeHook(trees, working, own), todayPath) } : {},
    baseline(dotEnv) {
      const variables = { ...dotEnv, ...allVariables() };
      const turned = { ...turnedVariables(trees, variables), ...installs.variables, ...ownUvEnvironment() };
      const { [pathName()]: path, PYTHONPATH } = { ...variables, ...turned };
      if (installs.programs.length > 0) turned[pathName()] = [...installs.programs, path].join(delimiter);
      return hook ? { ...turned, PYTHONPATH: withHook(hook, PYTHONPATH) } : turned;
    },
  };
}

async function workingTree(top: string): Promise<Tree> {
  const lists = await Promise.all([
    gitList(top, "ls-files", "--recurse-submodules"),
    gitList(top, "ls-files", "--others", "--exclude-standard", "--exclude=site-packages", "--exclude=node_modules"),
  ]);
  return { top, files: lists.flat() };
}

/** The files and outermost folders that git does not track, ignored or not. */
async function untrackedIn(top: string): Promise<string[]> {
  return (await gitList(top, "ls-files", "--others", "--directory")).map((name) => resolve(top, name));
}

/** Puts a layer where the working tree has a virtual environment, so that `.venv/bin/python` works in the checkout. */
async function layEnvironments(trees: Trees, untracked: string[], hook: string): Promise<void> {
  for (const folder of untracked.filter((path) => exists(join(path, "pyvenv.cfg")))) {
    const place = counterpart(trees, folder)!;
    if (exists(place)) continue;
    const python = await askPython([join(folder, PROGRAMS, "python")], { hook, cwd: trees.root, layer: true });
    if (python) writeLink(place, python.layer);
  }
}
