import assert from "node:assert/strict";
import { join } from "node:path";
import { CLI, ROOT } from "../../tests/support/cli.ts";

const VARIABLE = "DRIFTGATE_BENCH_BUNDLE";

/** Builds the wheel and unpacks it in `dir`. From then on, this process and those that it starts time its bundle. */
export function useBundle(dir: string): void {
  run(Deno.execPath(), "task", "--quiet", "package", dir);
  const wheel = Array.from(Deno.readDirSync(dir), ({ name }) => name).find((name) => name.endsWith(".whl"))!;
  run("python3", "-m", "zipfile", "--extract", join(dir, wheel), dir);
  Deno.env.set(VARIABLE, join(dir, "driftgate", "bundle"));
}

/** The folder of the bundle that is timed, unless the source is. */
export function bundleFolder(): string | undefined {
  return Deno.env.get(VARIABLE);
}

/** The command line that starts driftgate: the bundle, with the flags that the wheel gives Deno, or else the source. */
export function program(): string[] {
  const folder = bundleFolder();
  if (!folder) return CLI;
  const flags = JSON.parse(Deno.readTextFileSync(join(folder, "../__main__.py")).match(/^FLAGS = (\[[^]*?\])/m)![1]);
  // It has a cache of its own: a floor, with other V8 flags, would replace Deno's compiled built-ins in each turn.
  return ["env", `DENO_DIR=${join(folder, "../../cache")}`, Deno.execPath(), "run", ...flags, join(folder, "cli.js")];
}

function run(command: string, ...args: string[]): void {
  const { success, stderr } = new Deno.Command(command, { args, cwd: ROOT }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
}
