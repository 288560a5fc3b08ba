import type { Output } from "../host/program.ts";
import type { Diagnostic } from "../model/errors.ts";

export interface Flag {
  /** `count` is a whole number from `min` (0) to `max`; `list` may be given many times. */
  type: "boolean" | "string" | "count" | "list";
  help: string;
  /** The placeholder in help, like `FILE`. */
  value?: string;
  short?: string;
  /** Another name for that flag, which gets its value. */
  aliasOf?: string;
  min?: number;
  max?: number;
  choices?: readonly string[];
  required?: true;
}

export type Flags = Record<string, Flag>;

type ValueOf<F extends Flag> = { boolean: boolean; string: string; count: number; list: string[] }[F["type"]];

export type FlagValues<F extends Flags> = {
  [Name in keyof F]: F[Name]["required"] extends true ? ValueOf<F[Name]> : ValueOf<F[Name]> | undefined;
};

export interface Invocation<F extends Flags> {
  args: string[];
  flags: FlagValues<F>;
  output: Output;
  /** Prints a warning on standard error. */
  warn(warning: Diagnostic | string): void;
}

export interface Result {
  code?: 0 | 1 | 2;
  /** What `--json` prints: one object with snake_case keys. */
  json: object;
  /** What people read. It is made safe for a terminal, unless `styled` says that its maker has done so. */
  text?(): string;
  styled?: boolean;
}

export interface Command<F extends Flags = Flags> {
  /** Positional arguments, like `["A", "[B]", "REF..."]`. Brackets mean optional. */
  args?: string[];
  /** More help than the one-line summary. */
  details?: string;
  /** `--json` and `--help` are added to them. */
  flags: F;
  run(invocation: Invocation<F>): Result | Promise<Result>;
}

/** Commands by name, each loaded on use. A command may be a further menu. */
export type Menu = Record<string, { summary: string; load(): Promise<{ default: Command } | { menu: Menu }> }>;

/** Gives `run` the types of the flags. */
export function command<const F extends Flags>(definition: Command<F>): Command {
  return definition as unknown as Command;
}
