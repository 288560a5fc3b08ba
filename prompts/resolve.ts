import { conversationIn } from "../base/model/conversation_in.ts";
import { sha256 } from "../base/model/digest.ts";
import { Refusal } from "../base/model/errors.ts";
import { canonicalJson, tryJson } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import type { Message } from "../base/model/provider.ts";
import { EditedPromptVersionError, PromptNotFoundError } from "./errors.ts";
import { checkAlias, checkName, DEFAULT_ALIAS, versionIn } from "./names.ts";
import { isChat, renderBody } from "./template.ts";
import type { AliasMove, PinnedVersion, PromptVersion, Registry } from "./types.ts";

/** The text for the model, and the version that it came from. */
export interface RenderedPrompt extends PinnedVersion {
  /** The body with its values filled in. That of a chat prompt is JSON. */
  text: string;
  /** The messages of a chat prompt. */
  messages?: Message[];
}

/** The version that `NAME@4` or `NAME@ALIAS` names now, with its seal checked. `NAME` alone is `NAME@current`. */
export function resolvePrompt(registry: Registry, reference: string): Promise<PromptVersion> {
  const [name, ref] = reference.split(/@(.*)/s);
  return resolveRef(registry, name, ref);
}

/**
 * Resolves and fills a prompt. Nothing is cached, so the next call sees a rollback.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * await addVersion(registry, "greeting", "Hello, ${name}.");
 * assert.equal((await renderPrompt(registry, "greeting@current", { name: "Ada" })).text, "Hello, Ada.");
 * ```
 */
export async function renderPrompt(
  registry: Registry,
  reference: string,
  values: Readonly<Record<string, unknown>> = {},
): Promise<RenderedPrompt> {
  const stored = await resolvePrompt(registry, reference);
  const { name, version, digest } = stored;
  const text = await renderBody(stored, values);
  const messages = isChat(stored) && conversationIn(tryJson(text));
  return { name, version, digest, text, ...messages && { messages } };
}

export async function resolveRef(
  registry: Registry,
  name: string,
  ref: string = DEFAULT_ALIAS,
): Promise<PromptVersion> {
  const number = versionIn(ref);
  if (number !== undefined) return await readVersion(registry, name, number);
  const move = await registry.aliases.get(checkName(name), checkAlias(ref));
  if (!move) throw await unknownAlias(registry, name, ref);
  return await versionOfMove(registry, move);
}

/** The version that the move went to, if it is still the same text. */
export async function versionOfMove(
  registry: Registry,
  { name, alias, to, digest }: AliasMove,
): Promise<PromptVersion> {
  const version = await readVersion(registry, name, to);
  if (version.digest === digest) return version;
  throw new Refusal(
    `Cannot use ${name}@${alias}: version ${to} is not the text that the alias was moved to`,
    "two branches may have added the same number: promote the version that should be served",
  );
}

/** Refuses what a store gives for this name and number, unless it is what was sealed under them. */
export async function readVersion(registry: Registry, name: string, version: number): Promise<PromptVersion> {
  const stored = await registry.prompts.get(checkName(name), version);
  if (!stored) {
    const newest = (await versionNumbers(registry, name)).at(-1);
    throw new PromptNotFoundError(`Cannot find version ${version} of prompt "${name}"`, `the newest is ${newest}`);
  }
  const edited = (reason: string): Error =>
    new EditedPromptVersionError(name, version, reason, registry.prompts.locate?.(name, version));
  const [digest, seal] = await Promise.all([sha256(stored.body), sealOf(stored)]);
  if (digest !== stored.digest) throw edited("its body was edited and no longer matches its digest");
  if (seal !== stored.seal) throw edited("its header was edited and no longer matches its seal");
  if (stored.name === name && stored.version === version) return stored;
  throw edited(`it is a copy of ${stored.name}@${stored.version}`);
}

/** The digest stands in for the body. */
export function sealOf(header: Omit<PromptVersion, "seal">): Promise<string> {
  const { name, version, syntax, variables, metadata, created_at, digest } = header;
  return sha256(canonicalJson({ name, version, ...syntax && { syntax }, variables, metadata, created_at, digest }));
}

/** Oldest first. Refuses an unknown prompt. */
export async function versionNumbers({ prompts }: Registry, name: string): Promise<number[]> {
  const numbers = await prompts.versions(checkName(name));
  if (numbers.length > 0) return numbers.toSorted((a, b) => a - b);
  const help = suggest(name, await prompts.names()) ?? "the registry is empty: check where it is, or add the prompt";
  throw new PromptNotFoundError(`Cannot find prompt "${name}"`, help);
}

/** The last move of each alias. */
export function lastMoves(history: AliasMove[]): AliasMove[] {
  return [...new Map(history.map((move) => [move.alias, move])).values()];
}

export async function unknownAlias(registry: Registry, name: string, alias: string): Promise<Refusal> {
  await versionNumbers(registry, name);
  const declared = lastMoves(await registry.aliases.history(name)).map((move) => move.alias);
  const help = [suggest(alias, declared), '("promote --create" declares a new alias)'].filter(Boolean).join(" ");
  return new PromptNotFoundError(`Cannot find alias "${alias}" of prompt "${name}": it was never declared`, help);
}
