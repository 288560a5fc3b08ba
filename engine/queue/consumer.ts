import { Worker } from "bullmq";
import type { Sample } from "../../base/model/sample.ts";
import type { QueueAddress, Ticket } from "./connection.ts";

/** A worker that has not been heard from for this long has died, and its samples go to another. */
const LEASE_MS = 8_000;

/** Serves tickets until `signal` aborts, then finishes the samples under way. An error from `take` stops its run. */
export async function consume(
  address: QueueAddress,
  take: (ticket: Ticket) => Promise<Sample>,
  { concurrency, signal, onReady }: { concurrency: number; signal: AbortSignal; onReady?(): void },
): Promise<void> {
  const worker = new Worker<Ticket, Sample>(address.name, (job) => take(job.data), {
    ...address.options,
    concurrency,
    lockDuration: LEASE_MS,
    stalledInterval: LEASE_MS / 4,
    maxStalledCount: 3,
  });
  // The client reconnects by itself.
  worker.on("error", () => {});
  await worker.waitUntilReady();
  onReady?.();
  if (!signal.aborted) await new Promise((stop) => signal.addEventListener("abort", stop));
  await worker.close();
}
