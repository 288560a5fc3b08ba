import { failureCode } from "./failures.ts";
import { writeAll } from "./open_file.ts";

/** Where a command writes. */
export interface Output {
  /** Writes to standard output. */
  stdout(text: string): void;
  /** Writes to standard error. */
  stderr(text: string): void;
  /** Standard output is a terminal that wants colour. */
  color?: boolean;
  /** Standard error is a terminal, so a line can be redrawn. */
  interactive?: boolean;
}

/** Runs `main` as this process's program, and exits with the code that it returns. */
export async function runProgram(main: (args: string[], output: Output) => Promise<number>): Promise<never> {
  const output = processOutput();
  // The runtime exits 1 on an error that nothing catches, and 1 means "blocked".
  addEventListener("unhandledrejection", (event) => {
    output.stderr(`driftgate stopped: ${event.reason}\n`);
    Deno.exit(2);
  });
  Deno.exit(await main(Deno.args, output));
}

/** This process's standard output and error. */
export function processOutput(): Output {
  return {
    stdout: (text) => write(Deno.stdout, text),
    stderr: (text) => write(Deno.stderr, text),
    color: Deno.stdout.isTerminal() && !Deno.noColor,
    interactive: Deno.stderr.isTerminal(),
  };
}

function write(stream: typeof Deno.stdout, text: string): void {
  try {
    writeAll(stream, text);
  } catch (error) {
    // A reader that stops early, as `head` does, must not change the exit code.
    if (failureCode(error) !== "EPIPE") throw error;
  }
}
