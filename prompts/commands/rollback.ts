import { rollbackPrompt } from "../move_alias.ts";
import { registryCommand } from "./_command.ts";
import { MOVE_FLAGS, presentMove } from "./_move.ts";

export default registryCommand({
  args: ["NAME"],
  details: "The version must take the same variables as the one now served. --force does not override that.",
  flags: MOVE_FLAGS,
  run: async ({ args: [name], flags }, registry) => presentMove(await rollbackPrompt(registry, name, flags)),
});
