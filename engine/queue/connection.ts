import { Redis } from "ioredis";
import { variable } from "../../base/host/environment.ts";
import { fingerprint } from "../../base/model/digest.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import type { CodeReference } from "./same_code.ts";

/** All that travels to a worker: references into a suite that it has itself. */
export interface Ticket extends CodeReference {
  /** The same for all tickets of one command. */
  run: string;
  case_id: string;
  repeat: number;
  confirming?: true;
}

/** A server connection and the name of a project's queue on it. */
export interface QueueAddress extends Disposable {
  name: string;
  options: { connection: Redis; prefix: string };
  /** The host and port, without a password. */
  server: string;
}

/** Connects, or says why not. A lost connection is made again. A worker gives its name, so that runs can see it. */
export async function openQueue(url: string, project: string, worker?: string): Promise<QueueAddress> {
  const parsed = URL.parse(url);
  if (!parsed || !["redis:", "rediss:"].includes(parsed.protocol)) {
    throw new InputError({ message: "Cannot read the queue's URL", help: "write it like redis://127.0.0.1:6379" });
  }
  const password = variable("DRIFTGATE_QUEUE_PASSWORD");
  const name = fingerprint(project);
  const connectionName = worker && workerPrefix(name) + worker;
  const connection = new Redis(url, { password, connectionName, lazyConnect: true, maxRetriesPerRequest: null });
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
    name,
    options: { connection, prefix: "driftgate" },
    server: parsed.host,
    [Symbol.dispose]: () => connection.disconnect(),
  };
}

/** The names of the workers that are connected to this queue. A server may refuse to tell. */
export async function workersOn({ name, options: { connection } }: QueueAddress): Promise<Set<string> | undefined> {
  const clients = await connection.client("LIST").catch(() => undefined) as string | undefined;
  // The list covers all of the server's databases.
  const worker = new RegExp(` name=${workerPrefix(name)}(\\S+) .* db=${connection.options.db ?? 0} `, "g");
  return clients === undefined ? undefined : new Set(Array.from(clients.matchAll(worker), ([, id]) => id));
}

function workerPrefix(queue: string): string {
  return `driftgate-worker:${queue}:`;
}
