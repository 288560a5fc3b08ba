import { IS_WINDOWS } from "./environment.ts";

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

/** Runs a command line as the user typed it. */
export function runShell(line: string, options: ProcessOptions = {}): Promise<Finished> {
  if (!IS_WINDOWS) return finish("sh", { args: ["-c", line] }, options);
  // cmd has its own rules for quotes, so the line must reach it unescaped.
  return finish("cmd", { args: ["/d", "/s", "/c", `"${line}"`], windowsRawArguments: true }, options);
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
