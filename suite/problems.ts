import { type Diagnostic, InputError, type Position } from "../base/model/errors.ts";
import { compareText, count } from "../base/model/text.ts";

/** How many problems are reported at once. Past that, they are nearly always one mistake made on every row. */
export const MAX_PROBLEMS = 50;

export const MAX_CASES = 1_000_000;
export const tooManyCases = (): string => `it has over ${count(MAX_CASES, "case")}`;

export const LOADING = "Cannot load suite";

/** Gathers what is wrong with a suite, so that one attempt shows all of it. */
export class Problems {
  readonly warnings: Diagnostic[] = [];
  /** The dataset columns that are plain variables. Each is a problem unless something reads it. */
  readonly columns: Map<string, () => Position> = new Map();
  readonly #errors: Diagnostic[] = [];

  get any(): boolean {
    return this.#errors.length > 0;
  }

  add(at: Position, reason: string, help?: string): void {
    this.#keep([{ ...at, message: `${LOADING}: ${reason}`, help }]);
  }

  /** The result of `action`, or nothing if it found its input wrong. */
  attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      return this.record(error);
    }
  }

  /** Keeps the diagnostics of an `InputError`, and throws any other error again. */
  readonly record = (error: unknown): undefined => {
    if (!(error instanceof InputError)) throw error;
    this.#keep(error.diagnostics);
  };

  throwAny(): void {
    if (!this.any) return;
    const inOrder = (a: Diagnostic, b: Diagnostic): number =>
      compareText(a.file ?? "", b.file ?? "") || (a.line ?? 0) - (b.line ?? 0);
    throw new InputError(this.#errors.toSorted(inOrder).map(withPublicMessage));
  }

  #keep(diagnostics: Diagnostic[]): void {
    // A mistake in what all cases share comes up in each of them.
    const fresh = diagnostics.filter((problem) => !this.#errors.some((known) => isSame(known, problem)));
    this.#errors.push(...fresh.slice(0, MAX_PROBLEMS - this.#errors.length));
    if (this.#errors.length === MAX_PROBLEMS) this.throwAny();
  }
}

function isSame(a: Diagnostic, b: Diagnostic): boolean {
  return a.message === b.message && a.file === b.file && a.line === b.line && a.column === b.column;
}

/** For a CI log, a problem keeps the names that it quotes. It loses values, and a parser's words after a colon. */
function withPublicMessage(problem: Diagnostic): Diagnostic {
  const { message, excerpt = "" } = problem;
  const isName = (text: string): boolean =>
    /^[\w.-]+$/.test(text) && !new RegExp(`(?<!\\w)${RegExp.escape(text)}(?!\\w|"?:)`).test(excerpt);
  const [action, reason] = message.split("\n")[0]
    .replace(/"(.*?)(?:"(?=[\s,;:]|$)|$)/g, (quoted, text) => isName(text) ? quoted : '"…"')
    .split(": ");
  const public_message = reason === undefined ? action : `${action}: ${reason}`;
  return public_message === message ? problem : { ...problem, public_message };
}
