import type { Flags, Result } from "../../base/cli/command.ts";
import { type Moved, promotePrompt, rollbackPrompt } from "../move_alias.ts";
import { describeVariables } from "../variable_change.ts";
import { registryCommand } from "./_command.ts";
import { describeMove } from "./_format.ts";

const MOVE_FLAGS = {
  to: { type: "count", min: 1, required: true, help: "The version to serve" },
  by: { type: "string", value: "WHO", required: true, help: "Who moves the alias" },
  alias: { type: "string", value: "ALIAS", help: "The alias to move (default: current)" },
  reason: { type: "string", value: "TEXT", help: "Why, for the history" },
  force: { type: "boolean", help: "With --reason, accept a version with no passing eval, or leave an edited one" },
  expect: { type: "count", min: 1, help: "Refuse unless the alias points at this version" },
} as const satisfies Flags;

export const promote = registryCommand({
  args: ["NAME"],
  flags: { ...MOVE_FLAGS, create: { type: "boolean", help: "Declare the alias if it does not exist" } },
  run: async ({ args: [name], flags }, registry) => presentMove(await promotePrompt(registry, name, flags)),
});

export const rollback = registryCommand({
  args: ["NAME"],
  details: "The version must take the same variables as the one now served. --force does not override that.",
  flags: {
    ...MOVE_FLAGS,
    to: { type: "count", min: 1, help: "The version to serve (default: the one served before)" },
  },
  run: async ({ args: [name], flags }, registry) => presentMove(await rollbackPrompt(registry, name, flags)),
});

function presentMove({ move, variables }: Moved): Result {
  const difference = describeVariables(variables);
  const change = difference ? `version ${move.to} ${difference}` : "unchanged";
  return { json: { ...move, variables }, text: () => `${move.name}@${describeMove(move)}\nVariables: ${change}` };
}
