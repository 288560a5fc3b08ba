import { spawn as start } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import type { Child, SpawnOptions } from "./types.ts";

const STDIO = { piped: "pipe", null: "ignore", inherit: "inherit" } as const;

export async function spawn([program, ...args]: string[], options: SpawnOptions): Promise<Child> {
  const { cwd, env = globalThis.process.env, extraEnv, detached, rawArguments, signal, stdin, stdout, stderr } =
    options;
  const child = start(program, args, {
    cwd,
    env: { ...env, ...extraEnv },
    detached,
    signal,
    windowsVerbatimArguments: rawArguments,
    stdio: [STDIO[stdin], STDIO[stdout], STDIO[stderr]],
  });
  // An abort is told as an error too, and the exit that follows says all that matters.
  child.on("error", () => {});
  if (child.pid === undefined) await once(child, "spawn");
  return {
    pid: child.pid!,
    stdin: (child.stdin && writableOf(child.stdin))!,
    stdout: (child.stdout && readableOf(child.stdout))!,
    stderr: (child.stderr && readableOf(child.stderr))!,
    status: new Promise((resolve) => {
      child.on("exit", (code, signal) => resolve({ code: code ?? 128 + constants.signals[signal!], signal }));
    }),
    unref: () => [child, child.stdout as Socket, child.stderr as Socket].forEach((handle) => handle?.unref()),
  };
}

function writableOf(pipe: Writable): WritableStream<Uint8Array> {
  // The write that failed is told.
  pipe.on("error", () => {});
  return new WritableStream({
    write: (bytes) => new Promise((resolve, reject) => pipe.write(bytes, (error) => error ? reject(error) : resolve())),
    close: () => void pipe.end(),
    abort: () => void pipe.destroy(),
  });
}

/** `Readable.toWeb` throws where nothing can catch it, if data comes after a cancel. */
function readableOf(pipe: Readable): ReadableStream<Uint8Array> {
  const chunks = pipe[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void pipe.destroy(),
  });
}
