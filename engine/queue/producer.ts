import { Queue, QueueEvents } from "bullmq";
import { InputError } from "../../base/model/errors.ts";
import type { Sample } from "../../base/model/sample.ts";
import type { QueueAddress, Ticket } from "./connection.ts";

const WATCH_EVERY_MS = 5_000;
/** A run that no worker has served for this long stops, so that a CI job does not hang. */
const MAX_UNSERVED_MS = 300_000;

/** Sends tickets to workers and waits for their samples. */
interface Producer extends AsyncDisposable {
  take(ticket: Ticket): Promise<Sample>;
}

export async function openProducer(address: QueueAddress, warn?: (warning: string) => void): Promise<Producer> {
  const queue = new Queue<Ticket>(address.name, address.options);
  // Reading from a known position, not from "now", loses no answer that comes before the first read.
  const [newest] = await address.options.connection.xrevrange(queue.toKey("events"), "+", "-", "COUNT", 1);
  const events = new QueueEvents(address.name, { ...address.options, lastEventId: newest?.[0] ?? "0" });
  const waiting = new Map<string, PromiseWithResolvers<Sample>>();
  const stopAll = (error: unknown): void => waiting.forEach(({ reject }) => reject(error));
  let servedAt = Date.now();
  let warned = false;

  // The client reconnects by itself, and the watch below ends a run whose server stays away.
  queue.on("error", () => {});
  events.on("error", () => {});
  events.on("completed", ({ jobId, returnvalue }) => waiting.get(jobId)?.resolve(returnvalue as unknown as Sample));
  events.on("failed", ({ jobId, failedReason }) =>
    waiting.get(jobId)?.reject(
      new InputError({ message: `A worker stopped the run. ${failedReason}`, help: "then add --resume to go on" }),
    ));
  const watch = setInterval(() => {
    const unserved = Date.now() - servedAt;
    queue.getWorkersCount().then((workers) => {
      if (workers > 0) servedAt = Date.now();
      else if (!warned) warn?.(`no worker is listening on ${address.server}; start one with "driftgate worker"`);
      warned ||= workers === 0;
    }, () => {});
    if (unserved < MAX_UNSERVED_MS) return;
    const message = `Cannot go on: no worker has listened on ${address.server} for ${MAX_UNSERVED_MS / 60_000} minutes`;
    stopAll(new InputError({ message, help: 'start "driftgate worker" on this suite, then add --resume' }));
  }, WATCH_EVERY_MS);

  return {
    async take(ticket: Ticket): Promise<Sample> {
      const jobId = crypto.randomUUID();
      const answer = Promise.withResolvers<Sample>();
      waiting.set(jobId, answer);
      queue.add("sample", ticket, { jobId, removeOnComplete: true, removeOnFail: true }).catch(answer.reject);
      const sample = await answer.promise;
      waiting.delete(jobId);
      servedAt = Date.now();
      return sample;
    },
    async [Symbol.asyncDispose](): Promise<void> {
      clearInterval(watch);
      // Nobody waits for what a stopped run had queued, so no worker should pay for it.
      if (address.options.connection.status === "ready") {
        await Promise.allSettled([...waiting.keys()].map((jobId) => queue.remove(jobId)));
      }
      await Promise.all([events.close(), queue.close()]);
    },
  };
}
