import { isAbsolute, join, relative } from "node:path";
import { exists } from "../base/host/files.ts";
import { checkOut, git, resolveCommit } from "../base/host/git.ts";
import { displayPath, realPath, workingFolder } from "../base/host/paths.ts";
import { runShell } from "../base/host/processes.ts";
import { makeFolder, temporaryFolder } from "../base/host/write_files.ts";
import { InputError } from "../base/model/errors.ts";
import { type Environment, openEnvironment } from "../runners/environment.ts";
import { loadSuite } from "../suite/load_suite.ts";
import type { Suite } from "../suite/types.ts";

/** A commit's suite, in a temporary checkout. */
export interface Checkout extends Disposable {
  suite: Suite;
  ref: string;
  commit: string;
}

/** Checks `ref` out beside the working tree and runs `setup`, a shell command, where the user stands in it. */
export async function checkOutSuite(today: Suite, ref: string, setup?: string): Promise<Checkout> {
  const commit = await resolveCommit(today.dir, ref);
  const top = (await git(today.dir, "rev-parse", "--show-toplevel"))!.trim();
  using stack = new DisposableStack();
  const scratch = stack.use(temporaryFolder()).path;
  const tree = join(scratch, "tree");
  makeFolder(tree);
  await checkOut(top, commit, tree);
  const inCheckout = (path: string): string | undefined => {
    const inner = relative(top, realPath(path));
    return inner.startsWith("..") || isAbsolute(inner) ? undefined : join(tree, inner);
  };

  const file = today.file && inCheckout(today.file);
  if (!file || !exists(file)) {
    throw new InputError({
      message: `Cannot check against ${ref}: that commit has no ${displayPath(today.file ?? "suite file")}`,
      help: "merge the suite first, or compare with --baseline-target or --baseline FILE",
    });
  }
  const here = inCheckout(workingFolder());
  if (setup) await runSetup(setup, here && exists(here) ? here : tree, openEnvironment(today));
  const [registry] = today.targets.flatMap((target) => "prompt" in target ? target.prompt?.registry?.dir ?? [] : []);
  const suite = await loadSuite(file, { registry: registry && (inCheckout(registry) ?? registry) });

  const cleanup = stack.move();
  return { suite, ref, commit, [Symbol.dispose]: () => cleanup.dispose() };
}

async function runSetup(command: string, cwd: string, { scrubber }: Environment): Promise<void> {
  const { code, stdout, stderr } = await runShell(command, { cwd });
  if (code === 0) return;
  const said = (stdout.slice(-1000) + stderr.slice(-1000)).trim();
  throw new InputError({
    message: `Cannot set up the checkout: --setup exited with ${code}${said && `\n${scrubber.message(said)}`}`,
    help: "it runs in a fresh checkout of that commit, with no ignored files and no .git",
  });
}
