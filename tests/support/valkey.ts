import { exec } from "./cli.ts";
import { PATIENCE_MS } from "./until.ts";

/** For `ignore:` on tests that need a queue. */
export const NO_VALKEY = await exec(["valkey-server", "--version"], {}).then(() => false, () => true);

/** Resolves once a process has printed `text`, and keeps draining what it prints. */
export function printed(stream, text) {
  const { promise, resolve, reject } = Promise.withResolvers();
  let seen = "";
  AbortSignal.timeout(PATIENCE_MS).onabort = () => reject(new Error(`never printed "${text}": ${seen}`));
  const write = (chunk) => void ((seen += chunk).includes(text) && resolve());
  stream.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write })).then(() => reject(new Error(seen)));
  return promise;
}

/** A Valkey server of its own on loopback, stopped by `await using`. `start` starts it again, empty, after `kill`. */
export async function startValkey(...settings) {
  const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = probe.addr;
  probe.close();
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", ...settings];
  let server;
  function start() {
    server = new Deno.Command("valkey-server", { args, stdout: "piped" }).spawn();
    return printed(server.stdout, "Ready to accept");
  }
  const kill = () => server[Symbol.asyncDispose]();
  await start();
  return { url: `redis://127.0.0.1:${port}`, start, kill, [Symbol.asyncDispose]: kill };
}

/** A worker in a project's folder, once it listens. */
export async function startWorker(folder, url, ...flags) {
  const worker = folder.spawn("worker", "--queue", url, ...flags);
  await Promise.all([worker.stdout.cancel(), printed(worker.stderr, "Serving")]);
  return worker;
}
