import { compareText } from "../base/model/text.ts";
import { EditedPromptVersionError } from "./errors.ts";
import { readVersion } from "./resolve.ts";
import type { EvalResult, PinnedVersion, Registry } from "./types.ts";

/**
 * Records a verdict against the version's digest. Refuses when the version is no longer the text that was run.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * const { version } = await addVersion(registry, "greeting", "Hello.");
 * await recordEval(registry, version, { verdict: "pass", run_id: "nightly", at: new Date() });
 * assert.equal((await registry.prompts.evals("greeting"))[0].verdict, "pass");
 * ```
 */
export async function recordEval(
  registry: Registry,
  { name, version, digest }: PinnedVersion,
  { verdict, run_id, at }: { verdict: EvalResult["verdict"]; run_id: string; at: string | Date },
): Promise<void> {
  if ((await readVersion(registry, name, version)).digest !== digest) {
    throw new EditedPromptVersionError(name, version, `it is not the text that run ${run_id} evaluated`);
  }
  await registry.prompts.addEval({ name, version, digest, verdict, run_id, at: new Date(at).toISOString() });
}

/** The results for this very text, oldest first. Of two at the same instant, a block is the later. */
export function evalsOf({ digest }: PinnedVersion, results: EvalResult[]): EvalResult[] {
  return results.filter((result) => result.digest === digest)
    .sort((a, b) => compareText(a.at, b.at) || compareText(b.verdict, a.verdict));
}

/**
 * The result that counts: the last pass or block. An inconclusive check says nothing about the prompt, and a provider's
 * outage must not take away the version that an incident needs, so it counts only when there is nothing else.
 */
export function decidingEval(oldestFirst: EvalResult[]): EvalResult | null {
  return oldestFirst.findLast(({ verdict }) => verdict !== "inconclusive") ?? oldestFirst.at(-1) ?? null;
}
