import { IS_WINDOWS } from "./environment.ts";
import { runtime } from "./runtime.ts";
import { textOfStream } from "./streams.ts";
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

/** Runs one of driftgate's own helpers, such as git, to its end. Throws when it cannot be started. */
export function runProcess(command: string[], options: ProcessOptions = {}): Promise<Finished> {
  return finish({ command }, options);
}

/** Runs a command line as the user typed it. What it leaves running, such as a server, ends with this process. */
export function runShell(line: string, options: ProcessOptions = {}): Promise<Finished> {
  updateWatchdog();
  return finish(shellCommand(line, IS_WINDOWS), { ...options, env: { ...options.env, ...OWNER_MARK } });
}

/** How a system's shell is given a line. cmd has its own rules for quotes, so the line must reach it unescaped. */
export function shellCommand(line: string, isWindows: boolean): CommandLine {
  if (!isWindows) return { command: ["sh", "-c", line] };
  return { command: ["cmd", "/d", "/s", "/c", `"${line}"`], rawArguments: true };
}

async function finish({ command, rawArguments }: CommandLine, options: ProcessOptions): Promise<Finished> {
  const { stdin, env, ...place } = options;
  const pipes = { stdin: stdin === undefined ? "null" : "piped", stdout: "piped", stderr: "piped" } as const;
  const child = await runtime.spawn(command, { rawArguments, extraEnv: env, ...place, ...pipes });
  if (stdin !== undefined) feed(child.stdin, stdin);
  const [{ code }, stdout, stderr] = await Promise.all([child.status, textOf(child.stdout), textOf(child.stderr)]);
  return { code, stdout, stderr };
}

function textOf(pipe: ReadableStream<Uint8Array>): Promise<string> {
  return textOfStream(pipe, Infinity);
}

/** Writes a process's whole input. It need not read it. */
export function feed(stdin: WritableStream<Uint8Array>, text: string): void {
  const writer = stdin.getWriter();
  writer.write(new TextEncoder().encode(text)).then(() => writer.close()).catch(() => {});
}
