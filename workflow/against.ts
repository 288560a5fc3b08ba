import { isAbsolute, join, relative } from "node:path";
import { InputError } from "../base/errors.ts";
import { displayPath, exists } from "../base/files.ts";
import { checkOut, git, resolveCommit } from "../base/git.ts";
import { canonicalJson } from "../base/json.ts";
import type { TargetInfo } from "../base/run.ts";
import { count } from "../base/text.ts";
import { type Environment, environmentOf } from "../runners/environment.ts";
import { loadSuite } from "../suite/load_suite.ts";
import type { Case, Suite, Target } from "../suite/types.ts";

/** A commit's suite, set to run today's cases from a temporary checkout. */
export interface Checkout extends Disposable {
  suite: Suite;
  commit: string;
  notes: string[];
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
  const old = await loadSuite(file, { registry: registry && (inCheckout(registry) ?? registry) });

  const known = new Set(old.cases.map(({ id }) => id));
  const fresh = today.cases.filter(({ id }) => !known.has(id)).length;
  const cleanup = stack.move();
  return {
    suite: {
      ...today,
      dir: old.dir,
      targets: old.targets,
      env: { ...old.env, ...today.env },
      cases: withWhatWasDropped(today.cases, old.cases),
      default_assertions: union(today.default_assertions, old.default_assertions),
    },
    commit,
    notes: fresh > 0 ? [`${count(fresh, "case")} that ${ref} does not have ran on both sides.`] : [],
    [Symbol.dispose]: () => cleanup.dispose(),
  };
}

/** Refuses two targets that a checkout cannot tell apart, because both read the same thing outside it. */
export function requireTwoSources(target: Target, baseline: TargetInfo, candidate: TargetInfo): void {
  const outside = target.kind === "http" || (target.kind === "trace" && isAbsolute(target.file));
  const source = ({ settings, prompt_digest }: TargetInfo): string => canonicalJson([settings, prompt_digest]);
  if (!outside || source(baseline) !== source(candidate)) return;
  throw new InputError({
    message: `Cannot compare target "${target.label}" with itself: both commits ${
      target.kind === "http" ? "send the same request to the same URL" : "read the same file"
    }`,
    help: "give each version a target of its own and use --baseline-target, or use --baseline FILE",
  });
}

/** Today's cases, plus the cases and assertions that only the commit has, so that deleting them shows. */
function withWhatWasDropped(today: Case[], old: Case[]): Case[] {
  const cases = new Map(today.map((testCase) => [testCase.id, testCase]));
  for (const before of old) {
    const now = cases.get(before.id) ?? before;
    const assertions = union(now.assertions, before.assertions);
    // A score over both sets of assertions would be one that neither commit asks for.
    const scored = now.threshold !== undefined || before.threshold !== undefined;
    const grading = scored ? { assertions: before.assertions, threshold: before.threshold } : { assertions };
    cases.set(before.id, { ...now, ...grading });
  }
  return [...cases.values()];
}

function union<T extends { id: string }>(first: T[], second: T[]): T[] {
  return [...first, ...second.filter(({ id }) => !first.some((other) => other.id === id))];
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
