import type { Flags, Result } from "../../base/cli/command.ts";
import type { Moved } from "../move_alias.ts";
import { describeVariables } from "../variables.ts";
import { describeMove } from "./_words.ts";

export const MOVE_FLAGS = {
  to: { type: "count", min: 1, required: true, help: "The version to serve" },
  by: { type: "string", value: "WHO", required: true, help: "Who moves the alias" },
  alias: { type: "string", value: "ALIAS", help: "The alias to move (default: current)" },
  reason: { type: "string", value: "TEXT", help: "Why, for the history" },
  force: {
    type: "boolean",
    help: "With --reason, accept a version that has no passing eval result, or leave an edited one",
  },
  expect: { type: "count", min: 1, help: "Refuse unless the alias points at this version" },
} as const satisfies Flags;

export function presentMove({ move, variables }: Moved): Result {
  const difference = describeVariables(variables);
  return {
    json: { ...move, variables },
    text: () =>
      `${move.name}@${describeMove(move)}\nVariables: ${difference ? `version ${move.to} ${difference}` : "unchanged"}`,
  };
}
