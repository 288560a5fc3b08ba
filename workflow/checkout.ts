import { isAbsolute, join, relative } from "node:path";
import { InputError } from "../base/errors.ts";
import { displayPath, exists } from "../base/files.ts";
import { checkOut, git, resolveCommit } from "../base/git.ts";
import { type Environment, environmentOf } from "../runners/environment.ts";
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
  const scratch = Deno.makeTempDirSync({ prefix: "driftgate-" });
  stack.defer(() => Deno.removeSync(scratch, { recursive: true }));
  const tree = join(scratch, "tree");
  Deno.mkdirSync(tree);
  await checkOut(top, commit, tree);
  const inCheckout = (path: string): string | undefined => {
    const inner = relative(top, Deno.realPathSync(path));
    return inner.startsWith("..") || isAbsolute(inner) ? undefined : join(tree, inner);
  };

  const file = today.file && inCheckout(today.file);
  if (!file || !exists(file)) {
    throw new InputError({
      message: `Cannot check against ${ref}: that commit has no ${displayPath(today.file ?? "suite file")}`,
      help: "merge the suite first, or compare with --baseline-target or --baseline FILE",
    });
  }
  const here = inCheckout(Deno.cwd());
  if (setup) await runSetup(setup, here && exists(here) ? here : tree, environmentOf(today));
  const [registry] = today.targets.flatMap((target) => "prompt" in target ? target.prompt?.registry?.dir ?? [] : []);
  const suite = await loadSuite(file, { registry: registry && (inCheckout(registry) ?? registry) });

  const cleanup = stack.move();
  return { suite, ref, commit, [Symbol.dispose]: () => cleanup.dispose() };
}

async function runSetup(command: string, cwd: string, { scrubber }: Environment): Promise<void> {
  const [shell, flag] = Deno.build.os === "windows" ? ["cmd", "/c"] : ["sh", "-c"];
  const { success, code, stdout, stderr } = await new Deno.Command(shell, { args: [flag, command], cwd }).output();
  if (success) return;
  const said = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).slice(-1000)).join("").trim();
  throw new InputError({
    message: `Cannot set up the checkout: --setup exited with ${code}${said && `\n${scrubber.message(said)}`}`,
    help: "it runs in a fresh checkout of that commit, with no ignored files and no .git",
  });
}
