import { Redis } from "ioredis";
import { variable } from "../../base/host/environment.ts";
import { fingerprint } from "../../base/model/digest.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";

/** All that travels to a worker: references into a suite that it has itself. */
export interface Ticket {
  target: string;
  case_id: string;
  repeat: number;
  confirming?: true;
  /** Covers the target, the cases, the assertions and the grader. */
  digest: string;
  commit?: string;
}

/** A server connection and the name of a project's queue on it. */
export interface QueueAddress extends Disposable {
  name: string;
  options: { connection: Redis; prefix: string };
  /** The host and port, without a password. */
  server: string;
}

/** Connects, or says why not. Later losses of the connection are mended without a word. */
export async function openQueue(url: string, project: string): Promise<QueueAddress> {
  const parsed = URL.parse(url);
  if (!parsed || !["redis:", "rediss:"].includes(parsed.protocol)) {
    throw new InputError({ message: "Cannot read the queue's URL", help: "write it like redis://127.0.0.1:6379" });
  }
  const password = variable("DRIFTGATE_QUEUE_PASSWORD");
  const connection = new Redis(url, { password, lazyConnect: true, maxRetriesPerRequest: null });
  let cause: unknown;
  connection.on("error", (error) => cause ??= error);
  try {
    await connection.connect();
  } catch (error) {
    connection.disconnect();
    throw new InputError({
      message: `Cannot reach the queue at ${parsed.host}: ${messageOf(cause ?? error)}`,
      help: "start Valkey or Redis there; a password goes in DRIFTGATE_QUEUE_PASSWORD",
    });
  }
  return {
    name: fingerprint(project),
    options: { connection, prefix: "driftgate" },
    server: parsed.host,
    [Symbol.dispose]: () => connection.disconnect(),
  };
}
