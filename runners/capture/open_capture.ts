import { type LoopbackServer, serveOnLoopback } from "../../base/host/network.ts";
import { readStream, TooLarge } from "../../base/host/streams.ts";
import { messageOf } from "../../base/model/errors.ts";
import type { RunWithEvidence } from "../../base/model/run.ts";
import type { RawReply } from "../../base/model/sample.ts";
import type { AgentTarget, Case } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import type { Recorder } from "./types.ts";

/** The most that an agent may send in one request, and in one sample, once unzipped. */
const MAX_REQUEST_BYTES = 64 * 2 ** 20;
const MAX_CAPTURED_BYTES = 256 * 2 ** 20;

type Run = (env: Record<string, string>, signal: AbortSignal) => Promise<RawReply>;

/** A loopback server that learns what an agent does without the agent's help. */
interface Capture {
  /** Runs the agent with variables that point it at a path of its own, and adds what arrived there to its reply. */
  record(testCase: Case, repeat: number, signal: AbortSignal, run: Run): Promise<RawReply>;
  close(): Promise<void>;
}

export async function openCapture(
  target: AgentTarget,
  environment: Environment,
  replay?: RunWithEvidence,
): Promise<Capture> {
  const begin = target.capture === "otel"
    ? (await import("./otel_receiver.ts")).openReceiver(environment)
    : (await import("./model_proxy.ts")).openProxy(target, environment, replay);
  const { NO_PROXY, no_proxy } = environment.variables;
  const direct = [no_proxy ?? NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  const handlers = new Map<string, (request: Request, path: string) => Promise<Response>>();
  let server: LoopbackServer | undefined;

  function route(request: Request): Response | Promise<Response> {
    const { pathname, search } = new URL(request.url);
    const [, token, path] = /^\/([^/]*)(.*)/.exec(pathname)!;
    return handlers.get(token)?.(request, path + search) ?? new Response(null, { status: 404 });
  }

  async function readRequest(request: Request, allowance: { bytes: number }): Promise<Uint8Array<ArrayBuffer>> {
    const zipped = request.headers.get("content-encoding") === "gzip";
    const body = zipped ? request.body?.pipeThrough(new DecompressionStream("gzip")) : request.body;
    const bytes = await readStream(body ?? null, MAX_REQUEST_BYTES);
    if ((allowance.bytes -= bytes.length) < 0) throw new TooLarge(MAX_CAPTURED_BYTES);
    return bytes;
  }

  return {
    async record(testCase, repeat, signal, run) {
      server ??= serveOnLoopback(route);
      const token = crypto.randomUUID();
      const sample = new AbortController();
      const ended = AbortSignal.any([signal, sample.signal]);
      const recorder: Recorder = begin({ testCase, repeat, signal: ended, fail: (error) => sample.abort(error) });
      const allowance = { bytes: MAX_CAPTURED_BYTES };
      handlers.set(token, async (request, path) => {
        try {
          return await recorder.handle(request, path, await readRequest(request, allowance));
        } catch (error) {
          // What was not recorded may be the very call that a rule forbids.
          sample.abort(new Error(`Cannot capture the agent: ${messageOf(error)}`));
          return new Response(null, { status: error instanceof TooLarge ? 413 : 400 });
        }
      });
      try {
        const env = recorder.variables(`${server.origin}/${token}`);
        const reply = await run({ ...env, NO_PROXY: direct, no_proxy: direct }, ended);
        const recorded = await recorder.finish();
        sample.signal.throwIfAborted();
        return { ...reply, ...recorded };
      } catch (error) {
        throw sample.signal.aborted ? sample.signal.reason : error;
      } finally {
        handlers.delete(token);
        sample.abort();
      }
    },
    close: async () => await server?.close(),
  };
}
