import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { CLI, exec, ROOT } from "../../tests/support/cli.ts";
import { program } from "./bundle.ts";
import { ISOLATED, succeeds } from "./isolation.ts";
import type { Timing } from "./measure.ts";

/** A process to time. */
export interface Contender {
  command: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** The exit code that it must have. The default is 0. */
  code?: number;
  /** Throws unless the real work was done. It is called after each run, outside the timing. */
  verify(stdout: string, stderr: string): unknown;
}

export type Contenders = Record<string, Contender | { skipped: string }>;

export interface Goal {
  what: string;
  value: number;
  most?: number;
  least?: number;
}

export interface Workload {
  title: string;
  rounds?: number;
  /** False where a round takes minutes. Peak memory is then not measured. */
  warmUp?: false;
  /** Writes the inputs into `dir` and starts any servers, which `stack` stops. */
  prepare(dir: string, stack: AsyncDisposableStack): Contenders | Promise<Contenders>;
  goals?(timings: Record<string, Timing>): Goal[];
}

/** The real CLI. Its arguments are split at spaces. */
export function driftgate(args: string): string[] {
  return [...program(), ...args.split(" ")];
}

/** A script of bench/scripts, started as the source of the CLI is. */
export function script(name: string, ...args: string[]): string[] {
  return [...CLI.slice(0, -1), join(ROOT, "bench/scripts", name), ...args];
}

/** Runs the CLI to prepare a workload. */
export async function arrange(cwd: string, ...commands: string[]): Promise<void> {
  for (const args of commands) {
    const { code, stderr } = await exec(driftgate(args) as [string], { cwd });
    assert.equal(code, 0, stderr);
  }
}

/** Another tool, from PATH or from the variable of its name in capitals. It never runs where it could call out. */
export function peer(name: string, args: string, rest: Omit<Contender, "command">): Contenders[string] {
  const path = Deno.env.get(name.toUpperCase()) ?? name;
  if (!succeeds("sh", "-c", 'command -v "$0"', path)) return { skipped: `set ${name.toUpperCase()} to its path` };
  if (!ISOLATED) return { skipped: "it needs Linux's unshare" };
  return { command: [path, ...args.split(" ")], ...rest };
}

/** A value that is not text is written as JSON. */
export function write(dir: string, name: string, content: unknown): void {
  Deno.mkdirSync(dirname(join(dir, name)), { recursive: true });
  Deno.writeTextFileSync(join(dir, name), typeof content === "string" ? content : JSON.stringify(content));
}

export function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

export function prints(pattern: RegExp): Contender["verify"] {
  return (stdout) => assert.match(stdout, pattern);
}

/** For a workload without a goal of its own: each contender against the floor. */
export function overFloor({ floor, ...others }: Record<string, Timing>): Goal[] {
  return Object.entries(others).map(([name, { ms }]) => ({ what: `${name}, times the floor`, value: ms / floor.ms }));
}

/** The floor of a command that reads JSON: it parses the `lines` lines of a file or folder. */
export function parsing(path: string, lines: number): Contender {
  return { command: script("parse.ts", path), verify: (stdout) => assert.equal(Number(stdout), lines) };
}
