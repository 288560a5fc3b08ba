import { Refusal } from "../base/model/errors.ts";

/** The prompt, version or alias does not exist. */
export class PromptNotFoundError extends Refusal {
  /** The name of its class. */
  override name: string = "PromptNotFoundError";
}

/** A stored version is no longer what was sealed. */
export class EditedPromptVersionError extends Refusal {
  /** The name of its class. */
  override name: string = "EditedPromptVersionError";

  /** `reason` says how the edit shows, and `place` where the version is kept. */
  constructor(prompt: string, version: number, reason: string, place?: string) {
    super(
      `Cannot use version ${version} of prompt "${prompt}": ${reason}${place ? ` (${place})` : ""}`,
      'restore it ("git restore", or "git revert" if the edit was committed), and make changes as a new version with ' +
        '"add"; while its header or its body is intact, an alias can leave it with --force and --reason',
    );
  }
}

/** A rollback's target takes other variables than the version now served. */
export class IncompatiblePromptVersionError extends Refusal {
  /** The name of its class. */
  override name: string = "IncompatiblePromptVersionError";
  /** Variables that only the target has. */
  readonly added: string[];
  /** Variables that only the served version has. */
  readonly removed: string[];

  /** Takes the variables that would come and go. */
  constructor(message: string, { added, removed }: { added: string[]; removed: string[] }) {
    super(
      message,
      "choose a version with the same variables, or add the old text with today's variables; --force does not override this",
    );
    this.added = added;
    this.removed = removed;
  }
}

/** The target of a move has no passing eval result. */
export class UnevaluatedPromptVersionError extends Refusal {
  /** The name of its class. */
  override name: string = "UnevaluatedPromptVersionError";
}

/** The alias was not where the move expected it: someone else moved it first. */
export class AliasConflictError extends Refusal {
  /** The name of its class. */
  override name: string = "AliasConflictError";
}

/** A placeholder was given no value. */
export class MissingPromptValueError extends Refusal {
  /** The name of its class. */
  override name: string = "MissingPromptValueError";
  /** The variables without a value. */
  readonly missing: string[];

  /** Takes the names that have no value. */
  constructor(missing: string[], help: string) {
    super(`Cannot render prompt: no value for ${quoted(missing)}`, help);
    this.missing = missing;
  }
}

export function quoted(names: string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}
