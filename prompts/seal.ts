import { sha256 } from "../base/model/digest.ts";
import { canonicalJson } from "../base/model/json.ts";
import { EditedPromptVersionError } from "./errors.ts";
import type { PromptVersion } from "./types.ts";

/** The digest stands in for the body. */
export function sealOf(
  { name, version, variables, metadata, created_at, digest }: Omit<PromptVersion, "seal">,
): Promise<string> {
  return sha256(canonicalJson({ name, version, variables, metadata, created_at, digest }));
}

/** Refuses what a store gave for this name and number, unless it is what was sealed under them. */
export async function checkSeal(stored: PromptVersion, name: string, version: number, place?: string): Promise<void> {
  const edited = (reason: string): Error => new EditedPromptVersionError(name, version, reason, place);
  const [digest, seal] = await Promise.all([sha256(stored.body), sealOf(stored)]);
  if (digest !== stored.digest) throw edited("its body was edited and no longer matches its digest");
  if (seal !== stored.seal) throw edited("its header was edited and no longer matches its seal");
  if (stored.name !== name || stored.version !== version) {
    throw edited(`it is a copy of ${stored.name}@${stored.version}`);
  }
}
