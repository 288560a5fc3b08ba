import { failureCode } from "./failures.ts";
import { writeAll } from "./open_file.ts";
import { runtime } from "./runtime.ts";
import type { Sink } from "./runtime/types.ts";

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
  runtime.onUncaught((error) => {
    output.stderr(`driftgate stopped: ${error}\n`);
    return runtime.exit(2);
  });
  return runtime.exit(await main(runtime.args(), output));
}

/** This process's standard output and error. */
export function processOutput(): Output {
  return {
    stdout: (text) => write(runtime.stdout, text),
    stderr: (text) => write(runtime.stderr, text),
    color: runtime.stdout.isTerminal() && runtime.wantsColor(),
    interactive: runtime.stderr.isTerminal(),
  };
}

function write(stream: Sink, text: string): void {
  try {
    writeAll(stream, text);
  } catch (error) {
    // A reader that stops early, as `head` does, must not change the exit code.
    if (failureCode(error) !== "EPIPE") throw error;
  }
}
