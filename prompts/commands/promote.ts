import { promotePrompt } from "../move_alias.ts";
import { registryCommand } from "./_command.ts";
import { MOVE_FLAGS, presentMove } from "./_move.ts";

export default registryCommand({
  args: ["NAME"],
  flags: { ...MOVE_FLAGS, create: { type: "boolean", help: "Declare the alias if it does not exist" } },
  run: async ({ args: [name], flags }, registry) => presentMove(await promotePrompt(registry, name, flags)),
});
