import { messageOf } from "../model/errors.ts";
import { IS_WINDOWS } from "./environment.ts";
import { failureCode } from "./failures.ts";
import { namesIn } from "./files.ts";
import { LogTail } from "./log_tail.ts";
import { feed, LINGER_MS } from "./processes.ts";
import { runtime } from "./runtime.ts";
import type { Child } from "./runtime/types.ts";
import { MAX_REPLY_BYTES, readStream } from "./streams.ts";
import { millisecondsSince, orAbort, withDeadline } from "./waiting.ts";
import { mayEndProcesses, OWNER_MARK, running, updateWatchdog } from "./watchdog.ts";

/** One run of a command. */
interface Invocation {
  command: string[];
  cwd: string;
  /** Its whole environment. */
  env: Record<string, string>;
  stdin: string;
  timeout_ms: number;
}

/** What a command that exited 0 printed. */
export interface Printed {
  stdout: string;
  latency_ms: number;
  /** An error that also shows standard error. */
  failure(reason: string): Error;
}

/** A command did not run to a good end. */
export class CommandFailed extends Error {
  /** `stdout` is what it had printed by then. */
  constructor(message: string, readonly stdout: string) {
    super(message);
  }
}

// Commands have their own process group, so a Ctrl-C that ends this process does not reach them.
runtime.onExit(() => running.forEach(killTree));

/** Runs a command to its end. When it exits, times out, prints too much or is aborted, so do those that it started. */
export async function runCommand(invocation: Invocation, signal: AbortSignal): Promise<Printed> {
  const { command, cwd, env, stdin, timeout_ms } = invocation;
  const log = new LogTail();
  let stdout = "";
  const failure = (reason: string): Error =>
    new CommandFailed(log.after(`Cannot get an answer from the agent: ${reason}`), stdout);

  async function watch(child: Child, deadline: AbortSignal): Promise<Printed> {
    const start = performance.now();
    const pipes = [child.stdout.getReader(), child.stderr.getReader()];
    const end = (): void => {
      if (running.delete(child.pid)) killTree(child.pid);
      for (const pipe of pipes) pipe.cancel().catch(() => {});
    };
    running.add(child.pid);
    updateWatchdog();
    deadline.addEventListener("abort", end);
    feed(child.stdin, stdin);
    let linger: ReturnType<typeof setTimeout> | undefined;
    let latency_ms = 0;
    const exited = child.status.then((status) => {
      latency_ms = millisecondsSince(start);
      if (running.has(child.pid)) linger = setTimeout(end, LINGER_MS);
      return status;
    });
    try {
      const decoder = new TextDecoder();
      const keep = (chunk: Uint8Array) => void (stdout += decoder.decode(chunk, { stream: true }));
      const reading = readStream(chunksOf(pipes[0]), MAX_REPLY_BYTES, keep);
      const [status] = await orAbort(Promise.all([exited, reading, log.follow(chunksOf(pipes[1]))]), deadline);
      if (status.code !== 0) {
        throw new Error(status.signal ? `it was ended by ${status.signal}` : `it exited with code ${status.code}`);
      }
      return { stdout, latency_ms, failure };
    } catch (error) {
      end();
      await exited;
      throw error;
    } finally {
      clearTimeout(linger);
      // Windows finds a command's children only while the command lives.
      if (running.delete(child.pid) && !IS_WINDOWS && mayEndProcesses()) killGroup(child.pid);
      updateWatchdog();
    }
  }

  try {
    return await withDeadline(timeout_ms, signal, async (deadline) => {
      const piped = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
      const child = await runtime.spawn(command, { cwd, env, extraEnv: OWNER_MARK, detached: !IS_WINDOWS, ...piped });
      return await watch(child, deadline);
    });
  } catch (error) {
    throw failure(failureCode(error) === "ENOENT" ? `the program "${command[0]}" was not found` : messageOf(error));
  }
}

export async function* chunksOf(pipe: ReadableStreamDefaultReader<Uint8Array>): AsyncIterable<Uint8Array> {
  for (let read; !(read = await pipe.read()).done;) yield read.value;
}

export function killTree(pid: number): void {
  if (IS_WINDOWS) {
    runtime.runNow(["taskkill", "/T", "/F", "/PID", String(pid)]);
    return;
  }
  [pid, ...descendantsOf(pid)].forEach(killGroup);
}

/** Ends a process with `end`, and then the descendants that it had, with those that they have started since. */
export async function endWithDescendants(pid: number, end: () => Promise<void>): Promise<void> {
  const descendants = descendantsOf(pid);
  await end();
  descendants.flatMap((one) => [one, ...descendantsOf(one)]).forEach(kill);
}

function killGroup(leader: number): void {
  kill(-leader);
}

function kill(pid: number): void {
  try {
    runtime.kill(pid);
  } catch { /* It has ended, or leads no group. */ }
}

/** Linux tells of descendants that started a group of their own. */
function descendantsOf(pid: number): number[] {
  try {
    return namesIn(`/proc/${pid}/task`)
      .flatMap((thread) => runtime.readText(`/proc/${pid}/task/${thread}/children`).match(/\d+/g) ?? [])
      .flatMap((child) => [Number(child), ...descendantsOf(Number(child))]);
  } catch {
    return [];
  }
}
