import type { Queue } from "bullmq";
import { InputError } from "../../base/model/errors.ts";
import { type QueueAddress, workersOn } from "./connection.ts";

const WATCH_EVERY_MS = 2_000;

/** How many looks in a row must agree. One look may fall between a job's end and the news of it, or in a reconnection. */
const LOOKS = 3;

/** A run stops after this long without its server, or without a worker, so that a CI job does not hang. */
const MAX_OUTAGE_MS = 60_000;
const MAX_UNSERVED_MS = 300_000;

/** The run whose jobs are watched. */
interface Watched {
  /** The ids of the jobs that have no answer yet. */
  waiting(): string[];
  sendAgain(jobId: string): void;
  stop(error: InputError): void;
  warn?(warning: string): void;
}

/** Notices a lost server, lost jobs, dead workers and the lack of any, until it is disposed. */
export function watchQueue(address: QueueAddress, queue: Queue, run: Watched): Disposable {
  const { server, options: { connection } } = address;
  let answeredAt = Date.now();
  let servedAt = Date.now();
  let suspicions = new Map<string, number>();
  let isLooking = false;
  const said = new Set<string>();

  function warnOnce(warning: string): void {
    if (!said.has(warning)) run.warn?.(warning);
    said.add(warning);
  }

  async function look(): Promise<void> {
    const jobIds = run.waiting();
    const [workers, jobs] = await Promise.all([
      workersOn(address),
      Promise.all(jobIds.map((jobId) => connection.hmget(queue.toKey(jobId), "name", "pb"))),
    ]);
    answeredAt = Date.now();
    if (workers?.size !== 0) servedAt = answeredAt;
    const before = suspicions;
    suspicions = new Map();
    for (const [index, [name, takenBy]] of jobs.entries()) {
      const jobId = jobIds[index];
      const isOrphaned = takenBy !== null && workers?.has(takenBy) === false;
      if (name !== null && !isOrphaned) continue;
      const looks = (before.get(jobId) ?? 0) + 1;
      if (looks < LOOKS) suspicions.set(jobId, looks);
      else if (name === null) run.sendAgain(jobId);
      // Without its lock, BullMQ gives the job to another worker.
      else await connection.del(`${queue.toKey(jobId)}:lock`);
    }
  }

  function judge(): void {
    const silent = Date.now() - answeredAt;
    const unserved = answeredAt - servedAt;
    if (silent >= MAX_OUTAGE_MS) {
      const message = `Cannot go on: the queue at ${server} has not answered for ${MAX_OUTAGE_MS / 1000} seconds`;
      run.stop(new InputError({ message, help: "start Valkey or Redis there, then add --resume" }));
    } else if (unserved >= MAX_UNSERVED_MS) {
      const message = `Cannot go on: no worker has listened on ${server} for ${MAX_UNSERVED_MS / 60_000} minutes`;
      run.stop(new InputError({ message, help: 'start "driftgate worker" on this suite, then add --resume' }));
    } else if (connection.status !== "ready" || (isLooking && silent >= LOOKS * WATCH_EVERY_MS)) {
      warnOnce(`the queue at ${server} does not answer; waiting for it to come back`);
    } else if (unserved >= 1.5 * WATCH_EVERY_MS) {
      warnOnce(`no worker is listening on ${server}; start one with "driftgate worker"`);
    }
  }

  const timer = setInterval(() => {
    judge();
    if (isLooking) return;
    isLooking = true;
    look().catch(() => {}).finally(() => isLooking = false);
  }, WATCH_EVERY_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
