import { sha256 } from "../base/model/digest.ts";
import { EditedPromptVersionError } from "./errors.ts";
import { versionIn } from "./names.ts";
import { placeholdersOf } from "./placeholders.ts";
import { resolveRef } from "./resolve.ts";
import { sealOf } from "./seal.ts";
import type { AliasMove, PromptVersion, Registry } from "./types.ts";

/** The variables that a version had when the alias went to it, if its sealed header or its body still proves them. */
export async function variablesBeforeEdit(registry: Registry, move: AliasMove): Promise<string[] | undefined> {
  const stored = await registry.prompts.get(move.name, move.to);
  if (!stored) return undefined;
  if (stored.digest === move.digest && await sealOf(stored) === stored.seal) return stored.variables;
  return await sha256(stored.body) === move.digest ? placeholdersOf(stored.body) : undefined;
}

/** A version as it now reads, to look at and never to serve. `edit` is set if that is not what was sealed. */
export async function readEvenIfEdited(
  registry: Registry,
  name: string,
  ref: string,
): Promise<PromptVersion & { edit?: string }> {
  try {
    return await resolveRef(registry, name, ref);
  } catch (error) {
    if (!(error instanceof EditedPromptVersionError)) throw error;
    const version = versionIn(ref) ?? (await registry.aliases.get(name, ref))!.to;
    const stored = (await registry.prompts.get(name, version))!;
    const { body } = stored;
    return { ...stored, version, digest: await sha256(body), variables: placeholdersOf(body), edit: error.message };
  }
}
