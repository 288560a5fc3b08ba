import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { exists, isFile } from "../base/host/files.ts";
import { changedSince, git, gitList, repositoryTop, resolveCommit } from "../base/host/git.ts";
import { followLinks } from "../base/host/links.ts";
import { displayPath, isInside } from "../base/host/paths.ts";
import { confineScripts } from "../base/host/script_folders.ts";
import { temporaryFolder } from "../base/host/write_files.ts";
import { type Diagnostic, InputError } from "../base/model/errors.ts";
import { loadSuite } from "../suite/load_suite.ts";
import type { Suite, Target } from "../suite/types.ts";
import { dotEnvOf } from "./checkout/dot_env.ts";
import { isolate } from "./checkout/isolate.ts";
import { lend } from "./checkout/links.ts";
import { checkOutWithSubmodules } from "./checkout/submodules.ts";
import { counterpart, isInstalled, ownCode, ownPath, type Trees } from "./checkout/trees.ts";
import { NEW_SUITE_HELP, suiteAtCommit } from "./suite_at_commit.ts";

/** A commit's suite, in a temporary checkout. */
export interface Checkout extends Trees, Disposable {
  suite: Suite;
  /** Today's suite, with the variables that keep the candidate to the working tree's code. */
  today: Suite;
  ref: string;
  commit: string;
  /** The command that prepared it. */
  setup?: string;
  /** The folder of the hook that keeps its Python processes to its own code. */
  pythonHook?: string;
  /** What keeps a side from running its own subject. The commit's exam can be sat all the same. */
  problems: Diagnostic[];
  /** The absolute paths at which the working tree differs from the commit, tracked or not. Ignored files are left out. */
  changedFiles(): Promise<string[]>;
}

/** Checks `ref` out beside the working tree and runs `setup`, a shell command, where the user stands in it. */
export async function checkOutSuite(today: Suite, ref: string, setup?: string): Promise<Checkout> {
  const commit = await resolveCommit(today.dir, ref);
  const top = (await repositoryTop(today.dir))!;
  const former = today.file && await suiteAtCommit(top, commit, today.file);
  if (!former) {
    throw new InputError({
      message: `Cannot check against ${ref}: that commit has no ${displayPath(today.file ?? "suite file")}`,
      help: NEW_SUITE_HELP,
    });
  }

  using stack = new DisposableStack();
  const scratch = stack.use(temporaryFolder()).path;
  const trees: Trees = { top, scratch, root: join(scratch, "tree", basename(top)) };
  const gitFolder = (await git(top, "rev-parse", "--absolute-git-dir"))!.trim();
  const problems = await checkOutWithSubmodules({ gitFolder, commit, working: top, folder: trees.root });
  const file = counterpart(trees, former)!;
  const hasDotEnv = isFile(join(dirname(file), ".env"));
  const isolation = await isolate(trees, today, setup);
  problems.push(...isolation.problems);
  stack.use(confineScripts({ ...trees, cwd: isolation.cwd, ownCode: (path) => ownCode(trees, path) }));

  const dotEnv = await dotEnvOf(dirname(file), today.dir, hasDotEnv);
  const overrides = (env: Record<string, string>) => ({ ...dotEnv.exported, ...isolation.baseline(env) });
  const load = (): Promise<Suite> =>
    loadSuite(file, { dotEnv: dotEnv.variables, registry: registryOf(trees, today), overrides, earlier: true });
  const loaded = await load().catch(async (error) => {
    if (!(error instanceof InputError)) throw error;
    problems.push(...error.diagnostics.map((problem) => describedAt(ref, trees, problem)));
    // A dataset that CI downloads is in no commit. It can serve an exam, but a subject must be the commit's own.
    lend(trees, await ignoredIn(trees));
    return await load().catch(() => Promise.reject(new InputError(problems)));
  });

  const cleanup = stack.move();
  let changed: Promise<string[]> | undefined;
  return {
    ...trees,
    ref,
    commit,
    setup,
    problems,
    pythonHook: isolation.hook,
    suite: {
      ...loaded,
      // A project is named after its folder by default, which may have moved.
      project: today.project,
      targets: loaded.targets.map((target) => withOwnCommand(trees, target)),
      overrides: overrides(loaded.env),
    },
    today: { ...today, overrides: isolation.candidate },
    changedFiles: () => changed ??= changedSince(top, commit, { untracked: true }),
    [Symbol.dispose]: () => cleanup.dispose(),
  };
}

/** The commit's copy of the prompt registry that today's suite reads. */
function registryOf(trees: Trees, today: Suite): string | undefined {
  const [registry] = today.targets.flatMap((target) => "prompt" in target ? target.prompt?.registry?.dir ?? [] : []);
  if (!registry) return undefined;
  // One beside the suite moves with it, and is found there.
  return dirname(registry) === today.dir && !exists(ownCode(trees, registry)) ? undefined : ownCode(trees, registry);
}

/** A command may name a link outside the repository that leads into it, as `npm link` makes. */
function withOwnCommand(trees: Trees, target: Target): Target {
  if (target.kind !== "agent") return target;
  return { ...target, command: target.command.map((word) => isAbsolute(word) ? ownPath(trees, word) : word) };
}

/** The problem as the user knows its files: the temporary folder is gone by the time it is read. */
function describedAt(ref: string, { root, top }: Trees, problem: Diagnostic): Diagnostic {
  const file = problem.file && resolve(problem.file);
  const reworded = (message: string): string => `At ${ref}: ${message.replaceAll(root, top)}`;
  return {
    ...problem,
    file: file && isInside(file, root) ? displayPath(top + file.slice(root.length)) : problem.file,
    message: reworded(problem.message),
    public_message: problem.public_message && reworded(problem.public_message),
    help: [problem.help, "a checkout has no ignored files, so make those with --setup"].filter(Boolean).join("; "),
  };
}

async function ignoredIn(trees: Trees): Promise<string[]> {
  const names = await gitList(trees.top, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory");
  return names.map((name) => resolve(trees.top, name)).filter((path) => !isInstalled(trees, followLinks(path)));
}
