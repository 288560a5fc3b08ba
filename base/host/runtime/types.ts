/**
 * What driftgate needs of the runtime. An adapter only translates calls: every rule is written once, in `base/host/`.
 * A failure carries the system's `code`, like `ENOENT`.
 */
export interface Runtime extends Files {
  isWindows: boolean;
  /** Whether this process was given a permission. It never asks for it. */
  isAllowed(permission: Permission): boolean;
  /** Whether a call failed for lack of a permission. */
  wasDenied(error: unknown): boolean;
  variable(name: string): string | undefined;
  variables(): Record<string, string>;
  cwd(): string;
  chdir(folder: string): void;

  args(): string[];
  stdin(): AsyncIterable<Uint8Array>;
  stdout: Terminal;
  stderr: Terminal;
  wantsColor(): boolean;
  exit(code: number): never;
  onExit(listener: () => void): void;
  /** Hears of an error that nothing caught. The listener must end the process. */
  onUncaught(listener: (error: unknown) => never): void;
  onSignal(name: StopSignal, listener: () => void): Disposable;

  /** The command that runs JavaScript and TypeScript on this runtime. A compiled binary runs only itself. */
  interpreter(): string[] | undefined;
  /** Starts a program, or rejects if it cannot be started. */
  spawn(command: string[], options: SpawnOptions): Promise<Child>;
  /** Runs a program to its end and drops its output, where nothing can be awaited. */
  runNow(command: string[]): void;
  /** Sends `SIGKILL` to a process, or to the group whose id is negated. */
  kill(pid: number): void;

  /** Goes through the proxy that `HTTPS_PROXY` and the like name, and has no time limit but the signal. */
  fetch(url: string | URL, options?: RequestInit): Promise<Response>;
  /** Like `fetch`, but quicker for a response that is read whole. It follows no redirect, and limits the size. */
  exchange(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>;
  /** Serves HTTP on a free port of this address. `close` lets the requests under way finish. */
  serve(hostname: string, handle: Handler): Promise<{ port: number; close(): Promise<void> }>;
  /** Opens a TCP connection and closes it at once. */
  connect(hostname: string, port: number): Promise<void>;
}

export interface Files {
  stat(path: string): FileInfo;
  lstat(path: string): FileInfo;
  realPath(path: string): string;
  readFolder(path: string): Iterable<FileKind & { name: string }>;
  readBytes(path: string): Uint8Array<ArrayBuffer>;
  /** Keeps a byte-order mark, and turns bad bytes into U+FFFD. */
  readText(path: string): string;
  open(path: string, mode: OpenMode): FileHandle;
  /** Waits until no other process holds the file, which is made if need be. The system frees it if this one is killed. */
  lock(path: string): Promise<FileHandle>;
  /** Like `lock`, but gives nothing instead of waiting. */
  tryLock(path: string): FileHandle | undefined;
  /** Makes the missing parents too. */
  makeFolder(path: string): void;
  makeTemporaryFolder(prefix: string): string;
  /** Removes a file, a link, or a folder with all that it holds. */
  remove(path: string): void;
  rename(from: string, to: string): void;
  copyFile(from: string, to: string): void;
  chmod(path: string, mode: number): void;
  symlink(target: string, path: string, type: "file" | "junction"): void;
}

export type Permission = { name: "env"; variable?: string } | { name: "read"; path: string } | { name: "run" };

export type StopSignal = "SIGINT" | "SIGTERM" | "SIGHUP";

export type Handler = (request: Request) => Response | Promise<Response>;

export interface FileKind {
  isFile: boolean;
  isDirectory: boolean;
  isSymlink: boolean;
}

export interface FileInfo extends FileKind {
  size: number;
  mode: number | null;
  ino: number | null;
}

/** `new` fails if the file exists. `update` creates it if need be, and keeps what it holds. */
export type OpenMode = "read" | "new" | "update" | "append";

export interface Sink {
  /** Returns how many of the bytes it took. */
  write(bytes: Uint8Array): number;
}

export interface Terminal extends Sink {
  isTerminal(): boolean;
}

export interface FileHandle extends Sink {
  stat(): FileInfo;
  /** Reads from `offset`, or else on from the last read, and returns how many bytes came. Use one way on a handle. */
  read(buffer: Uint8Array, offset?: number): number;
  sync(): void;
  close(): void;
}

export type Stdio = "piped" | "null" | "inherit";

export interface SpawnOptions {
  cwd?: string;
  /** The whole environment. Without it, the program gets this process's. */
  env?: Record<string, string>;
  /** Laid over the environment. */
  extraEnv?: Record<string, string>;
  /** It leads a session and a process group of its own. */
  detached?: boolean;
  /** Windows gets the arguments unescaped. */
  rawArguments?: boolean;
  /** Sends it `SIGTERM`. */
  signal?: AbortSignal;
  stdin: Stdio;
  stdout: Stdio;
  stderr: Stdio;
}

/** A program under way. Only the streams that were piped may be used. */
export interface Child {
  readonly pid: number;
  readonly stdin: WritableStream<Uint8Array>;
  readonly stdout: ReadableStream<Uint8Array>;
  readonly stderr: ReadableStream<Uint8Array>;
  /** Settles when it exits, though its output may still be open. A signal makes the code 128 plus its number. */
  readonly status: Promise<{ code: number; signal: string | null }>;
  /** This process may end while the child lives. */
  unref(): void;
}

/** One request. */
export interface HttpRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
}

/** A response, read whole. */
export interface HttpResponse {
  status: number;
  headers: Headers;
  text: string;
}
