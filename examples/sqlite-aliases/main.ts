// The registry's commands inside another product: versions stay in git, and aliases move in a database.
import { openRegistry, promptsMain } from "@driftgate/driftgate/prompts";
import { sqliteAliases } from "./sqlite_aliases.ts";

using aliases = sqliteAliases("aliases.db");
Deno.exitCode = await promptsMain(Deno.args, { prompts: openRegistry("prompt-registry").prompts, aliases });
