import { orAbort } from "../../base/host/waiting.ts";

/** What a pool needs to know of a worker. */
export interface Pooled {
  readonly isAlive: boolean;
  close(): Promise<void>;
}

/** Loading keeps a core busy. More loads at once would only delay each other, and the workers that are ready. */
const MAX_LOADING = Math.max(1, navigator.hardwareConcurrency - 1);

/** Lends each worker to one sample at a time, and starts more while samples wait. */
export class WorkerPool<W extends Pooled> {
  readonly #start: (signal: AbortSignal) => Promise<W>;
  readonly #closing = new AbortController();
  readonly #workers = new Set<W>();
  readonly #loading = new Set<Promise<void>>();
  readonly #idle: W[] = [];
  /** In the order in which they came. */
  readonly #waiting = new Set<PromiseWithResolvers<W>>();
  #limit: number;

  constructor(start: (signal: AbortSignal) => Promise<W>, limit: number = Infinity) {
    this.#start = start;
    this.#limit = limit;
  }

  /** The first worker to be free. Rejects if there is none and none can be started. */
  async take(signal: AbortSignal): Promise<W> {
    const wanted = Promise.withResolvers<W>();
    this.#waiting.add(wanted);
    this.#serve();
    try {
      return await orAbort(wanted.promise, signal);
    } catch (error) {
      this.#waiting.delete(wanted);
      wanted.promise.then((worker) => this.giveBack(worker), () => {});
      throw error;
    }
  }

  /** A worker that has ended is replaced when another is needed. */
  giveBack(worker: W): void {
    this.#idle.push(worker);
    this.#serve();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#loading);
    await Promise.all(Array.from(this.#workers, (worker) => worker.close()));
  }

  #serve(): void {
    for (const worker of this.#workers) if (!worker.isAlive) this.#workers.delete(worker);
    while (this.#waiting.size > 0 && this.#idle.length > 0) {
      const worker = this.#idle.pop()!;
      if (worker.isAlive) this.#nextInLine()!.resolve(worker);
    }
    const wanted = Math.min(this.#waiting.size, MAX_LOADING, this.#limit - this.#workers.size);
    while (this.#loading.size < wanted && !this.#closing.signal.aborted) {
      const loading: Promise<void> = this.#load().then(() => {
        this.#loading.delete(loading);
        this.#serve();
      });
      this.#loading.add(loading);
    }
  }

  async #load(): Promise<void> {
    try {
      const worker = await this.#start(this.#closing.signal);
      this.#workers.add(worker);
      this.#idle.push(worker);
    } catch (error) {
      // A file that takes a port or a lock as it loads cannot be loaded twice. The workers that there are will do.
      if (this.#workers.size > 0) this.#limit = this.#workers.size;
      else if (this.#loading.size === 1) this.#nextInLine()?.reject(error);
      else this.#limit = this.#loading.size - 1;
    }
  }

  #nextInLine(): PromiseWithResolvers<W> | undefined {
    const [first] = this.#waiting;
    this.#waiting.delete(first);
    return first;
  }
}
