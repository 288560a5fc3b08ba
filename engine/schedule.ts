import pMap from "p-map";
import type { Sample } from "../base/model/sample.ts";

/** How jobs are run, and where their samples go. */
interface ScheduleOptions<Job> {
  /** How many samples are taken at once. A function is asked again whenever one finishes. */
  concurrency: number | (() => number);
  /** Stops the run: samples under way are dropped, and their processes ended. */
  signal?: AbortSignal;
  take(job: Job, signal: AbortSignal): Promise<Sample>;
  /** Called as each sample finishes, with how long it took, and never after `schedule` has settled. */
  onSample(job: Job, sample: Sample, ms: number): void;
}

/** Samples that never wait would otherwise keep Ctrl-C and the progress bar from being served. */
const PAUSE_EVERY_MS = 250;

/**
 * Takes one sample for each job. It resolves early when `signal` aborts. When a sample or `onSample` throws, it aborts
 * the others and rejects.
 */
export async function schedule<Job>(jobs: Iterable<Job>, options: ScheduleOptions<Job>): Promise<void> {
  const { concurrency, signal, take, onSample } = options;
  const failed = new AbortController();
  const stopped = signal ? AbortSignal.any([signal, failed.signal]) : failed.signal;
  let nextPause = Date.now() + PAUSE_EVERY_MS;

  let running = 0;
  let onFinish = (): void => {};

  /** The library's own limit cannot change, so it is given each job only when there is room. */
  async function* admitted(limit: () => number): AsyncGenerator<Job> {
    for (const job of jobs) {
      while (running >= limit()) await new Promise<void>((resume) => onFinish = resume);
      running++;
      yield job;
    }
  }

  async function run(job: Job): Promise<void> {
    const start = Date.now();
    const sample = await take(job, stopped);
    const end = Date.now();
    running--;
    onFinish();
    if (stopped.aborted) return;
    onSample(job, sample, end - start);
    if (end < nextPause) return;
    await new Promise((resume) => setTimeout(resume));
    nextPause = Date.now() + PAUSE_EVERY_MS;
  }

  try {
    if (typeof concurrency === "number") await pMap(jobs, run, { concurrency, signal: stopped });
    else await pMap(admitted(concurrency), run, { signal: stopped });
  } catch (error) {
    failed.abort();
    if (!signal?.aborted) throw error;
  }
}
