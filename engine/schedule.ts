import pMap from "p-map";
import type { Sample } from "../base/model/sample.ts";

/** How jobs are run, and where their samples go. */
interface ScheduleOptions<Job> {
  /** How many samples are taken at once. */
  concurrency: number;
  /** Stops the run: samples under way are dropped, and their processes ended. */
  signal?: AbortSignal;
  take(job: Job, signal: AbortSignal): Promise<Sample>;
  /** Called as each sample finishes, and never after `schedule` has settled. */
  onSample(job: Job, sample: Sample): void;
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

  async function run(job: Job): Promise<void> {
    const sample = await take(job, stopped);
    if (stopped.aborted) return;
    onSample(job, sample);
    if (Date.now() < nextPause) return;
    await new Promise((resume) => setTimeout(resume));
    nextPause = Date.now() + PAUSE_EVERY_MS;
  }

  try {
    await pMap(jobs, run, { concurrency, signal: stopped });
  } catch (error) {
    failed.abort();
    if (!signal?.aborted) throw error;
  }
}
