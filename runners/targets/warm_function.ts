import { displayPath } from "../../base/host/paths.ts";
import { LOAD_MS, NoSuchFunction, Worker } from "../../base/host/workers/worker.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { noSuchFunction } from "../../suite/function_file.ts";
import type { UserFunction } from "../../suite/types.ts";
import type { Capture } from "../capture/open_capture.ts";
import type { Environment, LastingAddress } from "../environment.ts";
import type { SampleScope } from "../turn.ts";
import { WorkerPool } from "./worker_pool.ts";

export interface WarmWorker extends Worker {
  /** Where its model calls and spans are captured, for as long as it lives. */
  address: string;
  mcp?: LastingAddress;
  /** It must serve no other sample, which could be credited with what it still does. */
  isSpent?: boolean;
}

/** A user's function in its workers. */
export interface WarmFunction {
  /** The worker that serves all the turns of a sample. */
  workerFor(scope: SampleScope, signal: AbortSignal): Promise<WarmWorker>;
  close(): Promise<void>;
}

interface Settings {
  interpreter?: string[];
  workers?: number;
  timeout_ms?: number;
  capture?: Capture;
}

/**
 * Starts the first worker, so that a function that does not exist is an `InputError` before any call. A file that fails
 * to load makes each sample an error, as a command that crashes does.
 */
export async function openWarmFunction(
  code: UserFunction,
  { dir, variables, mcpAddress }: Environment,
  { interpreter, workers, timeout_ms = 0, capture }: Settings = {},
): Promise<WarmFunction> {
  async function start(signal: AbortSignal): Promise<WarmWorker> {
    const address = crypto.randomUUID();
    const mcp = await mcpAddress?.();
    const load = (env: Record<string, string>, signal: AbortSignal): Promise<Worker> =>
      Worker.start(
        code,
        { cwd: dir, env: { ...variables, ...mcp?.variables, ...env }, interpreter },
        signal,
        Math.max(timeout_ms, LOAD_MS),
      );
    try {
      const worker = await (capture ? capture.passThrough(address, signal, load) : load({}, signal));
      return Object.assign(worker, { address, mcp });
    } catch (error) {
      if (error instanceof NoSuchFunction) throw new InputError(noSuchFunction(code));
      if (error instanceof InputError) throw error;
      throw new Error(`Cannot load ${displayPath(code.path)}: ${messageOf(error)}`);
    }
  }

  const pool = new WorkerPool(start, workers);
  let failure: unknown;
  try {
    pool.giveBack(await pool.take(new AbortController().signal));
  } catch (error) {
    if (error instanceof InputError) throw error;
    failure = error;
  }

  return {
    workerFor: (scope, signal) =>
      scope.once(pool, async () => {
        if (failure) throw failure;
        const worker = await pool.take(signal);
        scope.defer(async () => {
          if (worker.isSpent) await worker.kill();
          pool.giveBack(worker);
        });
        worker.mcp?.leadTo(scope);
        return worker;
      }),
    close: () => pool.close(),
  };
}
