import type { Flags, FlagValues, Menu } from "../base/cli/command.ts";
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
    promote: entry("Move an alias to a version that passed its eval", () => move("promote")),
    rollback: entry("Move an alias back to a compatible version that passed its eval", () => move("rollback")),
  };
}
