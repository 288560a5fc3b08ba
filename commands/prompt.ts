import type { Menu } from "../base/cli/command.ts";
import { DEFAULT_REGISTRY, openRegistry } from "../prompts/file_registry.ts";
import { promptMenu } from "../prompts/menu.ts";

export const menu: Menu = promptMenu(
  { registry: { type: "string", value: "DIR", help: `The prompt registry (default: ${DEFAULT_REGISTRY})` } },
  ({ registry }) => openRegistry(registry as string | undefined),
);
