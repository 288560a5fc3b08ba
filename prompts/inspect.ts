import { Refusal } from "../base/model/errors.ts";
import { compareText } from "../base/model/text.ts";
import { decidingEval, evalsOf } from "./record_eval.ts";
import { lastMoves, readVersion, resolveRef, versionNumbers, versionOfMove } from "./resolve.ts";
import type { AliasMove, EvalResult, PromptVersion, Registry } from "./types.ts";

/** A prompt in one line. */
export interface PromptSummary {
  /** The prompt's name. */
  name: string;
  /** How many it has. */
  versions: number;
  /** The last move of each alias. */
  aliases: AliasMove[];
}

/** A version, with what has happened to it. */
export interface VersionDetails extends PromptVersion {
  /** The aliases that point at it. */
  aliases: string[];
  /** The result that a move goes by: the last pass or block, or else the last inconclusive one. */
  eval: EvalResult | null;
  /** Every result, oldest first. */
  evals: EvalResult[];
  /** The moves to it and from it, oldest first. */
  moves: AliasMove[];
}

/** A version in a list. One that was edited is only marked `broken`, as nothing else about it can be trusted. */
export type VersionSummary =
  | Omit<VersionDetails, "name" | "body" | "seal" | "evals" | "moves">
  | { version: number; aliases: string[]; broken: true };

/** A prompt's versions, oldest first. */
export interface VersionList {
  /** The prompt's name. */
  name: string;
  /** Oldest first. */
  versions: VersionSummary[];
  /** The last move of each alias. */
  aliases: AliasMove[];
  /** Why a version or an alias cannot be used. */
  problems: string[];
}

/**
 * Every prompt, by name.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * await addVersion(registry, "greeting", "Hello.");
 * assert.equal((await listPrompts(registry))[0].name, "greeting");
 * ```
 */
export async function listPrompts({ prompts, aliases }: Registry): Promise<PromptSummary[]> {
  const summaries: PromptSummary[] = [];
  for (const name of (await prompts.names()).toSorted()) {
    const versions = (await prompts.versions(name)).length;
    summaries.push({ name, versions, aliases: lastMoves(await aliases.history(name)) });
  }
  return summaries;
}

/**
 * Every version of a prompt, with each seal checked. What is broken is reported, so that the rest can still be seen.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * await addVersion(registry, "greeting", "Hello.");
 * assert.deepEqual((await listVersions(registry, "greeting")).versions[0].aliases, ["current"]);
 * ```
 */
export async function listVersions(registry: Registry, name: string): Promise<VersionList> {
  const numbers = await versionNumbers(registry, name);
  const last = lastMoves(await registry.aliases.history(name));
  const evals = Map.groupBy(await registry.prompts.evals(name), (result) => result.version);
  const problems = new Set<string>();
  const note = (error: unknown): undefined => {
    if (!(error instanceof Refusal)) throw error;
    problems.add(`${error.message}\nhelp: ${error.help}`);
  };
  const summarise = async (version: number): Promise<VersionSummary> => {
    const aliases = aliasesAt(version, last);
    const stored = await readVersion(registry, name, version).catch(note);
    if (!stored) return { version, aliases, broken: true };
    const { digest, variables, metadata, created_at } = stored;
    const result = decidingEval(evalsOf(stored, evals.get(version) ?? []));
    return { version, digest, aliases, eval: result, variables, metadata, created_at };
  };
  const versions: VersionSummary[] = [];
  for (const number of numbers) versions.push(await summarise(number));
  for (const move of last) await versionOfMove(registry, move).catch(note);
  return { name, versions, aliases: last, problems: [...problems] };
}

/**
 * One version in full. `ref` is its number or an alias.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * await addVersion(registry, "greeting", "Hello.");
 * assert.equal((await showVersion(registry, "greeting", "current")).body, "Hello.");
 * ```
 */
export async function showVersion(registry: Registry, name: string, ref?: string): Promise<VersionDetails> {
  const stored = await resolveRef(registry, name, ref);
  const { version } = stored;
  const history = await registry.aliases.history(name);
  const evals = evalsOf(stored, await registry.prompts.evals(name, version));
  const moves = history.filter(({ from, to }) => from === version || to === version);
  moves.sort((a, b) => compareText(a.at, b.at));
  return { ...stored, aliases: aliasesAt(version, lastMoves(history)), eval: decidingEval(evals), evals, moves };
}

function aliasesAt(version: number, last: AliasMove[]): string[] {
  return last.filter(({ to }) => to === version).map(({ alias }) => alias);
}
