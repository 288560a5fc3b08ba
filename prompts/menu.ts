import type { Flags, FlagValues, Menu } from "../base/cli/command.ts";
import { dispatch } from "../base/cli/dispatch.ts";
import { type Output, processOutput } from "../base/host/program.ts";
import type { RegistryCommand } from "./commands/_command.ts";
import type { Registry } from "./types.ts";

/** The registry's commands. Each also takes `storeFlags`, from whose values `open` gives the stores. */
export function promptMenu(storeFlags: Flags, open: (flags: FlagValues<Flags>) => Registry): Menu {
  const entry = (summary: string, load: () => Promise<{ default: RegistryCommand }>): Menu[string] => ({
    summary,
    async load() {
      const { default: command } = await load();
      const flags = { ...command.flags, ...storeFlags };
      return { default: { ...command, flags, run: (invocation) => command.run(invocation, open(invocation.flags)) } };
    },
  });
  const move = async (name: "promote" | "rollback") => ({ default: (await import("./commands/move.ts"))[name] });
  return {
    add: entry("Make the next version of a prompt from a file", () => import("./commands/add.ts")),
    list: entry("List the prompts, or the versions of one", () => import("./commands/list.ts")),
    show: entry("Show one version, its eval results and its alias moves", () => import("./commands/show.ts")),
    diff: entry("Show what differs between two versions", () => import("./commands/diff.ts")),
    render: entry("Print a version as the model receives it", () => import("./commands/render.ts")),
    export: entry("Write what each alias serves, for a service in any language", () => import("./commands/export.ts")),
    promote: entry("Move an alias to a version that passed its eval", () => move("promote")),
    rollback: entry("Move an alias back to a compatible version that passed its eval", () => move("rollback")),
  };
}

/**
 * Runs one command of `driftgate prompt`, such as `["list", "triage"]`, on the given stores. Returns the exit code:
 * 0 done, 1 refused, 2 an unreadable command line or file. It never throws and never exits the process.
 * ```ts
 * import assert from "node:assert/strict";
 * import { openRegistry } from "@driftgate/driftgate";
 * assert.equal(await promptsMain(["list"], openRegistry(Deno.makeTempDirSync())), 0);
 * ```
 */
export function promptsMain(argv: string[], registry: Registry, output: Output = processOutput()): Promise<number> {
  return dispatch("prompt", promptMenu({}, () => registry), argv, output);
}
