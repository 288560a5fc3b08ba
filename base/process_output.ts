import type { Output } from "./command.ts";
import { writeAll } from "./files.ts";
import { borrowUtf8 } from "./text.ts";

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
    writeAll(stream, borrowUtf8(text));
  } catch (error) {
    // A reader that stops early, as `head` does, must not change the exit code.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
