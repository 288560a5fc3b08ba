import { Queue, QueueEvents } from "bullmq";
import { InputError } from "../../base/model/errors.ts";
import { parseExact } from "../../base/model/json.ts";
import type { Sample } from "../../base/model/sample.ts";
import type { QueueAddress, Ticket } from "./connection.ts";
import { watchQueue } from "./watch.ts";

/** Sends tickets to workers and waits for their samples. */
interface Producer extends AsyncDisposable {
  take(ticket: Ticket): Promise<Sample>;
}

export async function openProducer(address: QueueAddress, warn?: (warning: string) => void): Promise<Producer> {
  const { connection } = address.options;
  const queue = new Queue<Ticket>(address.name, address.options);
  // Reading from a known position, not from "now", loses no answer that comes before the first read.
  const [newest] = await connection.xrevrange(queue.toKey("events"), "+", "-", "COUNT", 1);
  const events = new QueueEvents(address.name, { ...address.options, lastEventId: newest?.[0] ?? "0" });
  const waiting = new Map<string, PromiseWithResolvers<Sample> & { ticket: Ticket }>();

  function send(jobId: string): void {
    const job = waiting.get(jobId);
    if (job) queue.add("sample", job.ticket, { jobId, removeOnComplete: true, removeOnFail: true }).catch(job.reject);
  }

  // The client reconnects by itself, and the watch ends a run whose server stays away.
  queue.on("error", () => {});
  events.on("error", () => {});
  events.on(
    "completed",
    ({ jobId, returnvalue }) => waiting.get(jobId)?.resolve(parseExact(returnvalue) as unknown as Sample),
  );
  events.on("failed", ({ jobId, failedReason }) => {
    const message = `A worker stopped the run. ${failedReason}`;
    waiting.get(jobId)?.reject(new InputError({ message, help: "then run the command again" }));
  });
  const watch = watchQueue(address, queue, {
    waiting: () => [...waiting.keys()],
    sendAgain: send,
    stop: (error) => waiting.forEach(({ reject }) => reject(error)),
    warn,
  });

  return {
    async take(ticket: Ticket): Promise<Sample> {
      const jobId = crypto.randomUUID();
      const answer = Promise.withResolvers<Sample>();
      waiting.set(jobId, { ...answer, ticket });
      send(jobId);
      const sample = await answer.promise;
      waiting.delete(jobId);
      return sample;
    },
    async [Symbol.asyncDispose](): Promise<void> {
      watch[Symbol.dispose]();
      // Nobody waits for what a stopped run had queued, so no worker should pay for it.
      if (connection.status === "ready") {
        await Promise.allSettled([...waiting.keys()].map((jobId) => queue.remove(jobId)));
      }
      await Promise.all([events.close(), queue.close()]);
    },
  };
}
