import assert from "node:assert/strict";
import { join } from "node:path";
import { CLI, ROOT } from "../../tests/support/cli.ts";

const VARIABLE = "DRIFTGATE_BENCH_BUNDLE";
const ON_NODE = "DRIFTGATE_BENCH_NODE";

/** Builds the packages and unpacks them in `dir`. From then on, this process and those that it starts time the bundle. */
export function useBundle(dir: string): void {
  run(Deno.execPath(), "task", "--quiet", "package", dir);
  const built = (extension: string): string =>
    join(dir, Array.from(Deno.readDirSync(dir), ({ name }) => name).find((name) => name.endsWith(extension))!);
  run("python3", "-m", "zipfile", "--extract", built(".whl"), dir);
  run("tar", "-xzf", built(".tgz"), "-C", dir);
  Deno.env.set(VARIABLE, join(dir, "driftgate", "bundle"));
}

/** From now on, the command is timed as npm installs it, on the Node that is on `PATH`. */
export function useNode(): void {
  Deno.env.set(ON_NODE, "1");
}

/** The folder of the bundle that is timed, unless the source is. */
export function bundleFolder(): string | undefined {
  return Deno.env.get(VARIABLE);
}

/** The command line that starts driftgate: the bundle, with the flags that the wheel gives Deno, or else the source. */
export function program(): string[] {
  const folder = bundleFolder();
  if (!folder) return CLI;
  if (Deno.env.has(ON_NODE)) return ["node", join(folder, "../../package/bin.js")];
  const launcher = Deno.readTextFileSync(join(folder, "../__main__.py"));
  const listed = (name: string): string[] =>
    Array.from(launcher.matchAll(new RegExp(`^${name} \\+?= (.*)`, "gm")), ([, list]) => JSON.parse(list)).flat();
  const flags = [...listed("FLAGS"), `--v8-flags=${listed("V8_FLAGS")}`];
  // It has a cache of its own: a floor, with other V8 flags, would replace Deno's compiled built-ins in each turn.
  return ["env", `DENO_DIR=${join(folder, "../../cache")}`, Deno.execPath(), "run", ...flags, join(folder, "cli.js")];
}

function run(command: string, ...args: string[]): void {
  const { success, stderr } = new Deno.Command(command, { args, cwd: ROOT }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
}
