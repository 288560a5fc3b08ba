import { messageOf } from "../../model/errors.ts";
import { exactly } from "../../model/json.ts";
import { IS_WINDOWS } from "../environment.ts";
import { failureCode } from "../failures.ts";
import { LogTail, MAX_LOG_CHARACTERS } from "../log_tail.ts";
import { chunksOf, killTree } from "../process_tree.ts";
import { LINGER_MS } from "../processes.ts";
import { runtime } from "../runtime.ts";
import type { Child } from "../runtime/types.ts";
import { orAbort, withDeadline } from "../waiting.ts";
import { OWNER_MARK, running, updateWatchdog } from "../watchdog.ts";
import { type Call, type FunctionFile, type Opening, repliesIn, type WorkerReply } from "./protocol.ts";
import { workerCommand } from "./worker_command.ts";

/** How long a worker that is no longer needed has to run its exit handlers. */
const EXIT_MS = 2000;

/** The least time that a file has to load. A framework takes seconds, and far longer on a busy machine. */
export const LOAD_MS = 120_000;

/** Where a worker runs. */
export interface Workplace {
  cwd: string;
  /** Its whole environment. */
  env: Record<string, string>;
  interpreter?: string[];
}

/** The file loaded, and has no function of that name. */
export class NoSuchFunction extends Error {}

/** A process that has loaded a user's function, and calls it as often as it is asked, one call at a time. */
export class Worker {
  readonly #child: Child;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #mark = crypto.randomUUID();
  /** Settles when it has exited, and all that it printed has been read. */
  readonly #ended: Promise<void>;
  readonly #log = new LogTail();
  #awaited?: PromiseWithResolvers<WorkerReply>;

  private constructor(child: Child) {
    this.#child = child;
    this.#input = child.stdin.getWriter();
    running.add(child.pid);
    updateWatchdog();
    const pipes = [child.stdout.getReader(), child.stderr.getReader()];
    const drained = Promise.all([this.#readReplies(chunksOf(pipes[0])), this.#log.follow(chunksOf(pipes[1]))]);
    this.#ended = child.status.then(async ({ code, signal }) => {
      this.#kill();
      const linger = setTimeout(() => pipes.forEach((pipe) => pipe.cancel().catch(() => {})), LINGER_MS);
      await drained;
      clearTimeout(linger);
      this.#awaited?.reject(new Error(signal ? `it was ended by ${signal}` : `it exited with code ${code}`));
    });
  }

  /** Starts a worker and waits until the function is loaded. */
  static async start(file: FunctionFile, place: Workplace, signal: AbortSignal, ms: number = LOAD_MS): Promise<Worker> {
    const { cwd, env, interpreter } = place;
    const command = workerCommand(file.path, env, interpreter);
    const piped = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = await runtime.spawn(command, { cwd, env, extraEnv: OWNER_MARK, detached: !IS_WINDOWS, ...piped })
      .catch((error) => {
        throw failureCode(error) === "ENOENT" ? new Error(`the program "${command[0]}" was not found`) : error;
      });
    const worker = new Worker(child);
    try {
      const { path, name, construct, isData } = file;
      const reply = await worker.#exchange({ path, name, construct, isData, mark: worker.#mark }, ms, signal);
      if (!valueOf(reply)) throw new NoSuchFunction();
      return worker;
    } catch (error) {
      await worker.kill();
      throw error;
    }
  }

  get isAlive(): boolean {
    return running.has(this.#child.pid);
  }

  /** Throws, and ends the worker, if it crashes, takes over `ms` or is aborted. */
  call(call: Call, ms: number, signal: AbortSignal): Promise<WorkerReply> {
    return this.#exchange(call, ms, signal);
  }

  /** Lets it exit by itself, and then ends whatever is left of it. */
  async close(): Promise<void> {
    const impatience = setTimeout(() => this.#kill(), EXIT_MS);
    this.#input.close().catch(() => {});
    await this.#ended;
    clearTimeout(impatience);
  }

  /** Ends it at once, with the processes that it started. */
  async kill(): Promise<void> {
    this.#kill();
    await this.close();
  }

  #kill(): void {
    if (!running.delete(this.#child.pid)) return;
    killTree(this.#child.pid);
    updateWatchdog();
  }

  async #exchange(message: Opening | Call, ms: number, signal: AbortSignal): Promise<WorkerReply> {
    // What it printed for an earlier sample does not explain this one.
    if ("args" in message) this.#log.clear();
    try {
      return await withDeadline(ms, signal, (deadline) => {
        if (!this.isAlive) throw new Error("its worker has ended");
        this.#awaited = Promise.withResolvers();
        this.#input.write(new TextEncoder().encode(`${JSON.stringify(message, exactly)}\n`)).catch(() => {});
        return orAbort(this.#awaited.promise, deadline);
      });
    } catch (error) {
      await this.kill();
      throw new Error(this.#log.after(messageOf(error)));
    }
  }

  async #readReplies(stdout: AsyncIterable<Uint8Array>): Promise<void> {
    try {
      for await (const reply of repliesIn(stdout, this.#mark, (text) => this.#log.add(text))) {
        this.#awaited?.resolve(reply);
      }
    } catch (error) {
      this.#awaited?.reject(error);
    }
  }
}

/** What the function returned. Throws if it raised an exception, or returned what JSON cannot hold. */
export function valueOf({ value, raised, stack = "", unsendable }: WorkerReply): WorkerReply["value"] {
  if (unsendable !== undefined) throw new Error(`what it returned is not usable: ${unsendable}`);
  if (raised === undefined) return value;
  throw new Error(`it raised ${raised.slice(0, MAX_LOG_CHARACTERS)}\n${stack.slice(-MAX_LOG_CHARACTERS)}`.trimEnd());
}
