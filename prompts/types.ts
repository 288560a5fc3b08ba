/** One immutable version of a prompt. A store keeps it exactly as given; driftgate checks the seal on every read. */
export interface PromptVersion extends PinnedVersion {
  /** The template, with LF line ends. */
  body: string;
  /** Absent where the body has `${name}` placeholders. */
  syntax?: "nunjucks";
  /** The variables that the body reads, sorted. */
  variables: string[];
  /** Notes that were given when it was added. */
  metadata: Record<string, string>;
  /** An ISO 8601 time. */
  created_at: string;
  /** SHA-256 of all the other fields, in hex. */
  seal: string;
}

/** How a body names its variables: `${name}`, or `{{name}}` with all of Nunjucks. */
export type PromptSyntax = "placeholders" | "nunjucks";

/** What rendering needs of a version. */
export type PromptTemplate = Pick<PromptVersion, "body" | "syntax">;

/** A version, pinned to the body that it had. */
export interface PinnedVersion {
  /** The prompt's name. */
  name: string;
  /** Counts from 1. */
  version: number;
  /** SHA-256 of the body, in hex. */
  digest: string;
}

/** What one evaluation of a version concluded. */
export interface EvalResult extends PinnedVersion {
  /** Only a `pass` lets an alias move to the version. */
  verdict: "pass" | "block" | "inconclusive";
  /** The id of the run. */
  run_id: string;
  /** An ISO 8601 time. */
  at: string;
}

/** One move of an alias. The alias points where its last move went. */
export interface AliasMove {
  /** The prompt's name. */
  name: string;
  /** Like `current`. */
  alias: string;
  /** The command that moved it. */
  action: "add" | "promote" | "rollback";
  /** `null` when this move declared the alias. */
  from: number | null;
  /** The version that it points at afterwards. */
  to: number;
  /** The digest of version `to`. */
  digest: string;
  /** Who moved it. */
  by: string;
  /** An ISO 8601 time. */
  at: string;
  /** Why, if they said. */
  reason: string | null;
  /** The version had no passing eval result, or the one that was served had been edited. */
  forced: boolean;
}

/** A store may answer at once or later. */
export type Awaitable<T> = T | Promise<T>;

/** Keeps versions and their eval results. Nothing in it is ever changed or removed. */
export interface PromptStore {
  /** Every prompt that has a version, in any order. */
  names(): Awaitable<string[]>;
  /** The prompt's version numbers, in any order; none for an unknown prompt. */
  versions(name: string): Awaitable<number[]>;
  /** `undefined` for an unknown prompt or version. */
  get(name: string, version: number): Awaitable<PromptVersion | undefined>;
  /** Where a version is kept, for messages. */
  locate?(name: string, version: number): string;
  /** Stores the version, or stores nothing and answers `false` when its number is taken. */
  add(version: PromptVersion): Awaitable<boolean>;
  /** The eval results of one version, or of them all, in any order. */
  evals(name: string, version?: number): Awaitable<EvalResult[]>;
  /** Keeps the result beside all earlier ones. */
  addEval(result: EvalResult): Awaitable<void>;
}

/** Keeps where each alias points, and how it got there. */
export interface AliasStore {
  /** The alias's last move; `undefined` if it was never declared. */
  get(name: string, alias: string): Awaitable<AliasMove | undefined>;
  /** The moves of all the prompt's aliases. Those of one alias come in the order in which they were made. */
  history(name: string): Awaitable<AliasMove[]>;
  /**
   * In one atomic step: if the alias points at `expected` (`null`: it does not exist), moves it and records the move.
   * Otherwise changes nothing and answers `false`.
   */
  move(move: AliasMove, expected: number | null): Awaitable<boolean>;
}

/** The two stores that every registry function works on. */
export interface Registry {
  /** Keeps versions and eval results. */
  prompts: PromptStore;
  /** Keeps the moves of aliases. */
  aliases: AliasStore;
}
