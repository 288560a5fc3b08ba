import { Worker } from "bullmq";
import type { Sample } from "../../base/model/sample.ts";
import type { QueueAddress, Ticket } from "./connection.ts";

/**
 * A worker that has not been heard from for this long has died. It is long because a script can hold a living worker
 * up. A run takes its samples back much sooner from a worker whose connection has closed.
 */
const LEASE_MS = 120_000;

/** How a worker takes tickets. */
interface ConsumerOptions {
  name: string;
  concurrency: number;
  signal: AbortSignal;
  onReady?(): void;
}

/** Serves tickets until `signal` aborts, then finishes the samples under way. An error from `take` stops its run. */
export async function consume(
  address: QueueAddress,
  take: (ticket: Ticket) => Promise<Sample>,
  { name, concurrency, signal, onReady }: ConsumerOptions,
): Promise<void> {
  // A sample travels as text, since BullMQ would round the long integers in it.
  const worker = new Worker<Ticket, string>(address.name, async (job) => JSON.stringify(await take(job.data)), {
    ...address.options,
    name,
    concurrency,
    lockDuration: LEASE_MS,
    lockRenewTime: 10_000,
    stalledInterval: 2_000,
    maxStalledCount: 3,
  });
  // The client reconnects by itself.
  worker.on("error", () => {});
  await worker.waitUntilReady();
  onReady?.();
  if (!signal.aborted) await new Promise((stop) => signal.addEventListener("abort", stop));
  await worker.close();
}
