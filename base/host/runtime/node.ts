import { builtin, nodeFiles } from "./node_files.ts";
import type { Runtime, Terminal } from "./types.ts";

/** Node only strips types by default. This adds enums and the like, in the versions that have it: Node 26 does not. */
const TYPESCRIPT = ["--experimental-transform-types"];

export function nodeRuntime(): Runtime {
  const { process } = globalThis;
  // Node looks for the file again at each `import()`.
  let loading: Promise<typeof import("./node_fetch.ts")> | undefined;
  const client = () => loading ??= import("./node_fetch.ts");
  return {
    ...nodeFiles(),
    isWindows: process.platform === "win32",
    interpreter:
      () => [process.execPath, ...TYPESCRIPT.filter((flag) => process.allowedNodeEnvironmentFlags.has(flag))],
    isAllowed: () => true,
    wasDenied: () => false,
    variable: (name) => process.env[name],
    variables: () => ({ ...process.env } as Record<string, string>),
    cwd: () => process.cwd(),
    chdir: (folder) => process.chdir(folder),

    args: () => process.argv.slice(2),
    stdin: () => process.stdin,
    stdout: terminalOf(1),
    stderr: terminalOf(2),
    wantsColor: () => !process.env.NO_COLOR,
    exit: (code) => process.exit(code),
    onExit: (listener) => void process.on("exit", listener),
    onUncaught: (listener) => void process.on("uncaughtException", listener).on("unhandledRejection", listener),
    onSignal(name, listener) {
      process.on(name, listener);
      return { [Symbol.dispose]: () => void process.off(name, listener) };
    },

    spawn: async (command, options) => (await import("./node_spawn.ts")).spawn(command, options),
    runNow: ([program, ...args]) => void builtin("node:child_process").spawnSync(program, args, { stdio: "ignore" }),
    kill: (pid) => void process.kill(pid, "SIGKILL"),

    fetch: async (url, options) => (await client()).fetchAsDeno(url, options),
    exchange: async (request, signal) => (await client()).exchange(request, signal),
    serve: async (hostname, handle) => (await import("./node_network.ts")).serve(hostname, handle),
    connect: async (hostname, port) => (await import("./node_network.ts")).connect(hostname, port),
  };
}

/** Writes at once, since `process.stdout` may still hold text when the process exits. */
function terminalOf(descriptor: number): Terminal {
  return {
    isTerminal: () => builtin("node:tty").isatty(descriptor),
    write(bytes) {
      try {
        return builtin("node:fs").writeSync(descriptor, bytes);
      } catch (error) {
        if ((error as { code?: string }).code !== "EAGAIN") throw error;
        // The pipe is full, and does not block. Give its reader a millisecond.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
        return 0;
      }
    },
  };
}
