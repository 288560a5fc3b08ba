import { PromptNotFoundError } from "./errors.ts";
import { listPrompts } from "./inspect.ts";
import { versionOfMove } from "./resolve.ts";
import { isChat, isPlain, renderBody } from "./template.ts";
import type { PromptSyntax, PromptVersion, Registry } from "./types.ts";

/** What each alias serves. The same registry always gives the same export. */
export interface PromptExport {
  /** The format of this document. */
  format: 1;
  /** By the prompt's name, and then by alias. */
  prompts: Record<string, Record<string, ExportedPrompt>>;
}

/** The version that one alias serves. */
export interface ExportedPrompt extends Pick<PromptVersion, "version" | "digest" | "variables" | "body"> {
  /** How the body names its variables. */
  syntax: PromptSyntax;
  /** It renders to a JSON list of messages, and each value stands inside a JSON string. */
  chat: boolean;
  /** The body as plain texts and variables, to be joined. Absent where Nunjucks does more than fill in values. */
  parts?: (string | { variable: string })[];
}

/**
 * What each alias serves, for a service in any language. Refuses unless all of it can be served.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * await addVersion(registry, "greeting", "Hello, ${name}.");
 * const { prompts } = await exportPrompts(registry);
 * assert.deepEqual(prompts.greeting.current.parts, ["Hello, ", { variable: "name" }, "."]);
 * ```
 */
export async function exportPrompts(registry: Registry): Promise<PromptExport> {
  const prompts: PromptExport["prompts"] = {};
  for (const { name, aliases } of await listPrompts(registry)) {
    const served = aliases.map(async (move) => [move.alias, await exported(await versionOfMove(registry, move))]);
    if (served.length > 0) prompts[name] = Object.fromEntries(await Promise.all(served));
  }
  if (Object.keys(prompts).length > 0) return { format: 1, prompts };
  // An export from the wrong folder would take every prompt from the service.
  throw new PromptNotFoundError("Cannot export the prompts: the registry has no alias", "check where the registry is");
}

async function exported(stored: PromptVersion): Promise<ExportedPrompt> {
  const { version, digest, syntax = "placeholders", variables, body } = stored;
  const parts = await isPlain(stored) ? await partsOf(stored) : undefined;
  return { version, digest, syntax, chat: isChat(stored), variables, body, ...parts && { parts } };
}

/** Renders with marks for values and splits at them, so that the parts cannot differ from what a check has run. */
async function partsOf(stored: PromptVersion): Promise<ExportedPrompt["parts"]> {
  const mark = crypto.randomUUID();
  const text = await renderBody(stored, Object.fromEntries(stored.variables.map((name, i) => [name, mark + i + mark])));
  const pieces = text.split(mark).map((piece, i) =>
    i % 2 === 0 ? piece : { variable: stored.variables[Number(piece)] }
  );
  return pieces.filter((piece) => piece !== "");
}
