import { IS_WINDOWS } from "./environment.ts";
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

/** Runs one of driftgate's own helpers, such as git, to its end. Throws when it cannot be started. */
export function runProcess([program, ...args]: string[], options: ProcessOptions = {}): Promise<Finished> {
  return finish(program, { args }, options);
}

/** Runs a command line as the user typed it. What it leaves running, such as a server, ends with this process. */
export function runShell(line: string, options: ProcessOptions = {}): Promise<Finished> {
  updateWatchdog();
  const { program, ...how } = shellCommand(line, IS_WINDOWS);
  return finish(program, how, { ...options, env: { ...options.env, ...OWNER_MARK } });
}

/** How a system's shell is given a line. cmd has its own rules for quotes, so the line must reach it unescaped. */
export function shellCommand(line: string, isWindows: boolean): { program: string } & Deno.CommandOptions {
  if (!isWindows) return { program: "sh", args: ["-c", line] };
  return { program: "cmd", args: ["/d", "/s", "/c", `"${line}"`], windowsRawArguments: true };
}

async function finish(program: string, how: Deno.CommandOptions, options: ProcessOptions): Promise<Finished> {
  const { stdin, ...place } = options;
  const pipes = { stdin: stdin === undefined ? "null" : "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program, { ...how, ...place, ...pipes }).spawn();
  if (stdin !== undefined) feed(child.stdin, stdin);
  const { code, stdout, stderr } = await child.output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Writes a process's whole input. It need not read it. */
export function feed(stdin: WritableStream<Uint8Array>, text: string): void {
  const writer = stdin.getWriter();
  writer.write(new TextEncoder().encode(text)).then(() => writer.close()).catch(() => {});
}
