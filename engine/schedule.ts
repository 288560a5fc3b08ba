import type { Sample } from "../base/model/sample.ts";
import type { Job } from "../runners/types.ts";

/** How jobs are run, and where their samples go. */
export interface ScheduleOptions {
  /** How many samples are taken at once. */
  concurrency: number;
  /** Stops the run: samples under way are dropped, and their processes ended. */
  signal?: AbortSignal;
  /** Called as each sample finishes, and never after `schedule` has settled. */
  onSample(job: Job, sample: Sample): void;
}

/** Samples that never wait would otherwise keep Ctrl-C and the progress bar from being served. */
const BREATH_EVERY_MS = 250;

/**
 * Takes one sample for each job. It resolves early when `signal` aborts. When a sample or `onSample` throws, it aborts
 * the others and rejects.
 */
export async function schedule(jobs: Iterable<Job>, options: ScheduleOptions): Promise<void> {
  const { concurrency, signal, onSample } = options;
  if (signal?.aborted) return;
  const queue = jobs[Symbol.iterator]();
  const running = new AbortController();
  const stopped = Promise.withResolvers<void>();
  let nextBreath = Date.now() + BREATH_EVERY_MS;
  let drained = false;

  async function work(): Promise<void> {
    while (!running.signal.aborted) {
      const next = queue.next();
      if (next.done) return void (drained = true);
      const sample = await next.value.target.sample(next.value, running.signal);
      if (running.signal.aborted) return;
      onSample(next.value, sample);
      if (Date.now() < nextBreath) continue;
      await new Promise((resume) => setTimeout(resume));
      nextBreath = Date.now() + BREATH_EVERY_MS;
    }
  }

  function stop(): void {
    stopped.resolve();
    running.abort();
  }

  function fail(error: unknown): void {
    stopped.reject(error);
    running.abort();
  }

  signal?.addEventListener("abort", stop);
  const workers: Promise<void>[] = [];
  do workers.push(work().catch(fail)); while (workers.length < concurrency && !drained);
  try {
    await Promise.race([stopped.promise, Promise.all(workers)]);
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}
