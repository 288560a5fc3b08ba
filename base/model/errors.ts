/** A place in a file that a user wrote. Lines and columns count from 1. */
export interface Position {
  /** The file's path. */
  file: string;
  /** Counts from 1. */
  line?: number;
  /** Counts from 1. */
  column?: number;
  /** The text of that line, shown above the caret. */
  excerpt?: string;
  /** How many characters the caret underlines. */
  length?: number;
}

/** One problem with a suite, policy, dataset, trace or command line. */
export interface Diagnostic extends Partial<Position> {
  /** The attempted action, then the reason after a colon. */
  message: string;
  /** The message for a CI log, where `message` quotes input, output or assertion text. */
  public_message?: string;
  /** What to do about it. */
  help?: string;
}

/** Input that driftgate cannot use. The CLI prints every diagnostic and exits 2. */
export class InputError extends Error {
  /** The name of its class. */
  override name: string = "InputError";
  /** Every problem that was found. */
  readonly diagnostics: Diagnostic[];

  /** Takes one problem or several. */
  constructor(problems: Diagnostic | Diagnostic[]) {
    const diagnostics = [problems].flat();
    super(diagnostics.map((problem) => placed(problem, problem.message)).join("\n"));
    this.diagnostics = diagnostics;
  }
}

/** A request that was understood and declined, with nothing changed. The CLI exits 1. */
export class Refusal extends Error {
  /** The name of its class. */
  override name: string = "Refusal";
  /** What would make the request acceptable. */
  readonly help?: string;

  /** `help` says what would be accepted. */
  constructor(message: string, help?: string) {
    super(message);
    this.help = help;
  }
}

/** Refuses a file of a later driftgate. `found` is the version that its `field` gives. */
export function refuseNewer(action: string, at: Position, field: string, found: unknown, known: number): void {
  if (Number(found) > known) {
    const message = `${action}: ${field} ${found} is newer than this driftgate, which knows ${field} ${known}`;
    throw new InputError({ ...at, message, help: "upgrade driftgate" });
  }
}

/** `file:line:column`, as far as it is known. */
export function placeOf({ file, line, column }: Partial<Position>): string {
  return [file, line, column].filter((part) => part !== undefined).join(":");
}

/** The text after its place, if it has one. */
export function placed(at: Partial<Position>, text: string): string {
  return at.file === undefined ? text : `${placeOf(at)}: ${text}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
