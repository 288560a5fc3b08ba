import { sha256 } from "../base/model/digest.ts";
import { Refusal } from "../base/model/errors.ts";
import { checkName, DEFAULT_ALIAS } from "./names.ts";
import { readBody } from "./read_body.ts";
import { readVersion, sealOf } from "./resolve.ts";
import type { PromptSyntax, PromptVersion, Registry } from "./types.ts";

/** What may be said about a new version. */
export interface AddOptions {
  /** Notes to keep with the version, like a ticket. */
  metadata?: Record<string, string>;
  /** Who adds it. It is kept as the metadata `author`. */
  by?: string;
  /** Where the text came from, for errors. */
  file?: string;
  /** By default, a text that has `{{name}}` or `{% tag %}` and no `${name}` is Nunjucks. */
  syntax?: PromptSyntax;
}

/**
 * Makes the next version, unless one has this body already. The first version gets the alias `current`.
 * ```ts
 * import assert from "node:assert/strict";
 * import { openRegistry } from "@driftgate/driftgate";
 * const { version } = await addVersion(openRegistry(Deno.makeTempDirSync()), "greeting", "Hello, ${name}.");
 * assert.deepEqual(version.variables, ["name"]);
 * ```
 */
export async function addVersion(
  registry: Registry,
  name: string,
  text: string,
  { metadata, by, file = name, syntax }: AddOptions = {},
): Promise<{ version: PromptVersion; created: boolean }> {
  const { body, ...reading } = await readBody(checkName(name), text, file, syntax);
  const added = await storeOnce(registry, {
    name,
    version: 1,
    ...reading,
    metadata: { ...(by && { author: by }), ...metadata },
    created_at: new Date().toISOString(),
    digest: await sha256(body),
    body,
  });
  const { version, digest, created_at: at } = added.version;
  // Adding the only version again completes an add that was killed halfway.
  const isFirst = version === 1 && (added.created || (await registry.prompts.versions(name)).length === 1);
  if (isFirst && !await registry.aliases.get(name, DEFAULT_ALIAS)) {
    const move = { name, alias: DEFAULT_ALIAS, action: "add", from: null, to: 1, digest } as const;
    await registry.aliases.move({ ...move, by: by || "unknown", at, reason: null, forced: false }, null);
  }
  return added;
}

async function storeOnce(
  registry: Registry,
  draft: Omit<PromptVersion, "seal">,
): Promise<{ version: PromptVersion; created: boolean }> {
  const { prompts } = registry;
  const { name, digest } = draft;
  let unseen = await prompts.versions(name);
  let next = unseen.reduce((a, b) => Math.max(a, b), 0) + 1;
  while (true) {
    for (const number of unseen) {
      const stored = await prompts.get(name, number);
      if (!stored) {
        throw new Refusal(`Cannot add to prompt "${name}": the store holds version ${number} but does not give it`);
      }
      if (stored.digest === digest && stored.syntax === draft.syntax) {
        return { version: await readVersion(registry, name, number), created: false };
      }
    }
    const version = { ...draft, version: next, seal: await sealOf({ ...draft, version: next }) };
    if (await prompts.add(version)) return { version, created: true };
    // Another writer took the number, perhaps for this very body.
    unseen = [next++];
  }
}
