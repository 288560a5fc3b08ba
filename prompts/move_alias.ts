import { sha256 } from "../base/model/digest.ts";
import { Refusal } from "../base/model/errors.ts";
import {
  AliasConflictError,
  EditedPromptVersionError,
  IncompatiblePromptVersionError,
  UnevaluatedPromptVersionError,
} from "./errors.ts";
import { checkAlias, checkName, DEFAULT_ALIAS } from "./names.ts";
import { decidingEval, evalsOf } from "./record_eval.ts";
import { readVersion, sealOf, unknownAlias, versionOfMove } from "./resolve.ts";
import { variablesOf } from "./template.ts";
import type { AliasMove, EvalResult, Registry } from "./types.ts";
import { compareVariables, describeVariables, type VariableChange } from "./variable_change.ts";

/** Which alias to move where, and on whose word. */
export interface MoveOptions {
  /** The version's number. */
  to: number;
  /** Who moves it, for the history. */
  by: string;
  /** Default: `current`. */
  alias?: string;
  /** Why, for the history. */
  reason?: string;
  /** With a `reason`, accepts a version that has no passing eval result, and leaves one that was edited. */
  force?: boolean;
  /** Refuses unless the alias points at this version. */
  expect?: number;
}

/** A move that was made, and how it changed the variables that callers must give. */
export interface Moved {
  /** As the history has it. */
  move: AliasMove;
  /** The variables that came and went. */
  variables: VariableChange;
}

/**
 * Moves an alias to a version that passed its eval. `create` allows an alias that does not exist yet.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * for (const text of ["Hello.", "Hi."]) await addVersion(registry, "greeting", text);
 * const { move } = await promotePrompt(registry, "greeting", { to: 2, by: "ops", force: true, reason: "A drill" });
 * assert.deepEqual([move.from, move.to], [1, 2]);
 * ```
 */
export function promotePrompt(
  registry: Registry,
  name: string,
  options: MoveOptions & { create?: boolean },
): Promise<Moved> {
  return moveAlias(registry, name, "promote", options, options.create);
}

/**
 * Moves an alias to a version that passed its eval and takes the same variables as the one now served. Without `to`,
 * that is the version which the alias served before.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * for (const text of ["Hello.", "Hi."]) await addVersion(registry, "greeting", text);
 * const { move } = await rollbackPrompt(registry, "greeting", { to: 2, by: "ops", force: true, reason: "A drill" });
 * assert.deepEqual([move.from, move.to], [1, 2]);
 * ```
 */
export async function rollbackPrompt(
  registry: Registry,
  name: string,
  options: Omit<MoveOptions, "to"> & { to?: number },
): Promise<Moved> {
  const { to, alias = DEFAULT_ALIAS, expect } = options;
  if (to !== undefined) return await moveAlias(registry, name, "rollback", { ...options, to });
  const moves = (await registry.aliases.history(checkName(name))).filter((move) => move.alias === alias);
  if (moves.length === 0) throw await unknownAlias(registry, name, checkAlias(alias));
  const [now, before] = standingMoves(moves).reverse();
  if (!before) {
    const message = `Cannot roll back ${name}@${alias}: no earlier version is left to go back to from ${now.to}`;
    throw new Refusal(message, `"list ${name}" shows the versions, and --to names one`);
  }
  const { version } = await versionOfMove(registry, before);
  // The choice holds only while the alias is where it was when the history was read.
  return await moveAlias(registry, name, "rollback", { ...options, to: version, expect: expect ?? now.to });
}

/** The moves that no rollback has undone, so that a second rollback does not bring back what the first took away. */
function standingMoves(moves: AliasMove[]): AliasMove[] {
  const standing: AliasMove[] = [];
  for (const move of moves) {
    if (move.action === "rollback" || move.from === move.to) {
      // It undoes all since its version was last served. If that never was, it undoes the last move.
      standing.splice(standing.findLastIndex(({ to }) => to === move.to));
    }
    standing.push(move);
  }
  return standing;
}

async function moveAlias(
  registry: Registry,
  name: string,
  action: "promote" | "rollback",
  options: MoveOptions,
  create?: boolean,
): Promise<Moved> {
  const { to, by, alias = DEFAULT_ALIAS, force, expect } = options;
  const reason = options.reason?.trim() || null;
  const cannot = `Cannot ${action === "rollback" ? "roll back" : "promote"} ${name}@${alias} to version ${to}`;
  const conflict = (why: string): Error =>
    new AliasConflictError(`${cannot}: ${why}`, `look at "list ${name}" again before you decide`);

  const last = await registry.aliases.get(checkName(name), checkAlias(alias));
  if (!last && !create) throw await unknownAlias(registry, name, alias);
  const from = last?.to ?? null;
  if (expect !== undefined && expect !== from) throw conflict(`it points at ${from ?? "nothing"}, not at ${expect}`);
  const target = await readVersion(registry, name, to);
  if (from === to && last?.digest === target.digest) {
    throw new Refusal(`${cannot}: it points there already`, `"list ${name}" shows the other versions`);
  }

  const served = last ? await servedBy(registry, last, force) : { variables: target.variables, edited: false };
  const variables = compareVariables(served.variables, target.variables);
  const difference = describeVariables(variables);
  if (action === "rollback" && difference) {
    const message = `${cannot}: its variables differ from those of version ${from}, now served: it ${difference}`;
    throw new IncompatiblePromptVersionError(message, variables);
  }

  if (!by.trim()) throw new Refusal(`${cannot}: nobody is named`, "say who moves it with --by");
  if (force && !reason) throw new Refusal(`${cannot}: --force needs a reason`, "add --reason, which the history keeps");
  const result = decidingEval(evalsOf(target, await registry.prompts.evals(name, to)));
  const hasNoPass = result?.verdict !== "pass";
  if (hasNoPass && !force) {
    const help = `run "driftgate check" on a target with "prompt: ${name}@${to}", or give both --force and --reason`;
    throw new UnevaluatedPromptVersionError(`${cannot}: ${whyNotPassed(result)}`, help);
  }

  const move = {
    name,
    alias,
    action,
    from,
    to,
    digest: target.digest,
    by,
    at: new Date().toISOString(),
    reason,
    forced: hasNoPass || served.edited,
  };
  if (!await registry.aliases.move(move, from)) throw conflict("someone else moved it while the checks ran");
  return { move, variables };
}

/** `force` can leave an edited version, but not the check of the variables, which callers still give as they were. */
async function servedBy(
  registry: Registry,
  last: AliasMove,
  force?: boolean,
): Promise<{ variables: string[]; edited: boolean }> {
  try {
    return { variables: (await readVersion(registry, last.name, last.to)).variables, edited: false };
  } catch (error) {
    if (!force || !(error instanceof EditedPromptVersionError)) throw error;
    return { variables: await variablesBeforeEdit(registry, last), edited: true };
  }
}

/** The variables that a version had when the alias went to it, which its sealed header or its body must still prove. */
async function variablesBeforeEdit({ prompts }: Registry, { name, to, digest }: AliasMove): Promise<string[]> {
  const stored = (await prompts.get(name, to))!;
  if (stored.digest === digest && await sealOf(stored) === stored.seal) return stored.variables;
  if (await sha256(stored.body) === digest) return await variablesOf(stored);
  const reason = "both its header and its body were edited, so its variables are unknown, even with --force";
  throw new EditedPromptVersionError(name, to, reason, prompts.locate?.(name, to));
}

function whyNotPassed(result: EvalResult | null): string {
  if (!result) return "it has no eval result";
  return `its last eval ${result.verdict === "block" ? "failed" : "was inconclusive"} (run ${result.run_id})`;
}
