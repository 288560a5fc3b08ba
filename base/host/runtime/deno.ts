import { MAX_REPLY_BYTES, textOfStream } from "../streams.ts";
import type { FileHandle, Runtime, Terminal } from "./types.ts";

const MODES = {
  read: { read: true },
  new: { write: true, createNew: true },
  update: { write: true, create: true },
  append: { append: true, create: true },
};

export function denoRuntime(): Runtime {
  return {
    isWindows: Deno.build.os === "windows",
    interpreter: () => Deno.build.standalone ? undefined : [Deno.execPath()],
    isAllowed: (permission) => Deno.permissions.querySync(permission).state === "granted",
    wasDenied: (error) => error instanceof Deno.errors.NotCapable,
    variable: (name) => Deno.env.get(name),
    variables: () => Deno.env.toObject(),
    cwd: () => Deno.cwd(),
    chdir: (folder) => Deno.chdir(folder),

    stat: (path) => Deno.statSync(path),
    lstat: (path) => Deno.lstatSync(path),
    realPath: (path) => Deno.realPathSync(path),
    readFolder: (path) => Deno.readDirSync(path),
    readBytes: (path) => Deno.readFileSync(path),
    readText: (path) => Deno.readTextFileSync(path),
    open: (path, mode) => handleOf(Deno.openSync(path, MODES[mode])),
    async lock(path) {
      const file = Deno.openSync(path, MODES.update);
      await file.lock(true);
      return handleOf(file);
    },
    tryLock(path) {
      const file = Deno.openSync(path, MODES.update);
      if (file.tryLockSync(true)) return handleOf(file);
      file.close();
    },
    makeFolder: (path) => Deno.mkdirSync(path, { recursive: true }),
    makeTemporaryFolder: (prefix) => Deno.makeTempDirSync({ prefix }),
    remove: (path) => Deno.removeSync(path, { recursive: true }),
    rename: (from, to) => Deno.renameSync(from, to),
    copyFile: (from, to) => Deno.copyFileSync(from, to),
    chmod: (path, mode) => Deno.chmodSync(path, mode),
    symlink: (target, path, type) => Deno.symlinkSync(target, path, { type }),

    args: () => Deno.args,
    stdin: () => Deno.stdin.readable,
    stdout: terminalOf("stdout"),
    stderr: terminalOf("stderr"),
    wantsColor: () => !Deno.noColor,
    exit: (code) => Deno.exit(code),
    onExit: (listener) => addEventListener("unload", listener),
    onUncaught(listener) {
      addEventListener("unhandledrejection", (event) => listener(event.reason));
      addEventListener("error", (event) => listener(event.error));
    },
    onSignal(name, listener) {
      Deno.addSignalListener(name, listener);
      return { [Symbol.dispose]: () => Deno.removeSignalListener(name, listener) };
    },

    // deno-lint-ignore require-await -- a program that cannot start must reject, as it does on Node
    async spawn([program, ...args], { env, extraEnv, rawArguments, ...options }) {
      const variables = { env: { ...env, ...extraEnv }, clearEnv: env !== undefined };
      return new Deno.Command(program, { args, windowsRawArguments: rawArguments, ...variables, ...options }).spawn();
    },
    runNow: ([program, ...args]) => void new Deno.Command(program, { args }).outputSync(),
    kill: (pid) => Deno.kill(pid, "SIGKILL"),

    fetch: (url, options) => fetch(url, options),
    async exchange({ url, method, headers, body }, signal) {
      const response = await fetch(url, { method, headers, body, signal, redirect: "manual" });
      return { status: response.status, headers: response.headers, text: await textOf(response) };
    },
    serve(hostname, handle) {
      const server = Deno.serve({ hostname, port: 0, onListen() {} }, handle);
      return Promise.resolve({ port: server.addr.port, close: () => server.shutdown() });
    },
    connect: async (hostname, port) => (await Deno.connect({ hostname, port })).close(),
  };
}

function textOf(response: Response): Promise<string> {
  // A known length needs no stream, which costs as much as the rest of a loopback request.
  const length = response.headers.has("content-encoding") ? null : response.headers.get("content-length");
  return length !== null && Number(length) <= MAX_REPLY_BYTES ? response.text() : textOfStream(response.body);
}

function handleOf(file: Deno.FsFile): FileHandle {
  return {
    stat: () => file.statSync(),
    read(buffer, offset) {
      if (offset !== undefined) file.seekSync(offset, Deno.SeekMode.Start);
      return file.readSync(buffer) ?? 0;
    },
    write: (bytes) => file.writeSync(bytes),
    sync: () => file.syncDataSync(),
    close: () => file.close(),
  };
}

function terminalOf(name: "stdout" | "stderr"): Terminal {
  return { write: (bytes) => Deno[name].writeSync(bytes), isTerminal: () => Deno[name].isTerminal() };
}
