import { IS_WINDOWS } from "./environment.ts";
import { LogTail } from "./log_tail.ts";
import { runtime } from "./runtime.ts";
import type { Child } from "./runtime/types.ts";
import { textOfStream } from "./streams.ts";
import { orAbort } from "./waiting.ts";
import { OWNER_MARK, updateWatchdog } from "./watchdog.ts";

/** Where a program runs, and what it is given. */
export interface ProcessOptions {
  cwd?: string;
  /** Laid over this process's environment. */
  env?: Record<string, string>;
  stdin?: string;
  signal?: AbortSignal;
}

/** How a program ended. */
export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

interface CommandLine {
  command: string[];
  rawArguments?: boolean;
}

/** How long a command's output may stay open after it exits, held by a process that it left behind. */
export const LINGER_MS = 250;

/** Runs one of driftgate's own helpers, such as git, to its end. Throws when it cannot be started. */
export async function runProcess(command: string[], options: ProcessOptions = {}): Promise<Finished> {
  const child = await start({ command }, options);
  const textOf = (pipe: ReadableStream<Uint8Array>) => textOfStream(pipe, Infinity);
  const [{ code }, stdout, stderr] = await Promise.all([child.status, textOf(child.stdout), textOf(child.stderr)]);
  return { code, stdout, stderr };
}

/**
 * Runs a command line as the user typed it, and gives the end of what it printed. What it leaves running, such as a
 * server, may go on printing, and ends with this process.
 */
export async function runShell(line: string, options: ProcessOptions = {}): Promise<Finished> {
  updateWatchdog();
  const child = await start(shellCommand(line, IS_WINDOWS), { ...options, env: { ...options.env, ...OWNER_MARK } });
  const [stdout, stderr] = [new LogTail(), new LogTail()];
  const printed = Promise.allSettled([stdout.follow(child.stdout), stderr.follow(child.stderr)]);
  const { code } = await child.status;
  await orAbort(printed, AbortSignal.timeout(LINGER_MS)).catch(() => child.unref());
  return { code, stdout: stdout.text, stderr: stderr.text };
}

/** How a system's shell is given a line. cmd has its own rules for quotes, so the line must reach it unescaped. */
export function shellCommand(line: string, isWindows: boolean): CommandLine {
  if (!isWindows) return { command: ["sh", "-c", line] };
  return { command: ["cmd", "/d", "/s", "/c", `"${line}"`], rawArguments: true };
}

async function start({ command, rawArguments }: CommandLine, options: ProcessOptions): Promise<Child> {
  const { stdin, env, ...place } = options;
  const pipes = { stdin: stdin === undefined ? "null" : "piped", stdout: "piped", stderr: "piped" } as const;
  const child = await runtime.spawn(command, { rawArguments, extraEnv: env, ...place, ...pipes });
  if (stdin !== undefined) feed(child.stdin, stdin);
  return child;
}

/** Writes a process's whole input. It need not read it. */
export function feed(stdin: WritableStream<Uint8Array>, text: string): void {
  const writer = stdin.getWriter();
  writer.write(new TextEncoder().encode(text)).then(() => writer.close()).catch(() => {});
}
