import { type LoopbackServer, serveOnLoopback } from "../../base/host/network.ts";
import { readStream, TooLarge } from "../../base/host/streams.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import type { RunWithEvidence } from "../../base/model/run.ts";
import { FailedAnswer, type RawReply } from "../../base/model/sample.ts";
import type { ProgramTarget } from "../../suite/types.ts";
import type { Environment } from "../environment.ts";
import type { Turn } from "../turn.ts";
import { mergeRecordings } from "./merge_recordings.ts";
import type { LiveSample, OpenRecorder, Recorder, Recording } from "./types.ts";

/** The most that an agent may send in one request, and in one sample, once unzipped. */
const MAX_REQUEST_BYTES = 64 * 2 ** 20;
const MAX_CAPTURED_BYTES = 256 * 2 ** 20;

/** How long a model's reply may go on after the agent has failed. The agent may have acted on its first part. */
const GRACE_MS = 1000;

type Ending = { reply: RawReply } | { crash: string };
type Handler = (request: Request, path: string) => Promise<Response>;
type Run<T = RawReply> = (env: Record<string, string>, signal: AbortSignal) => Promise<T>;

/** A loopback server that learns what an agent does without the agent's help. */
export interface Capture {
  /** The agent's model calls pass through it. */
  hasProxy: boolean;
  hasSpans: boolean;
  /**
   * Runs the agent with variables that point it at a path of its own, and adds what arrived there to its reply. If
   * there is no reply to grade, a `FailedAnswer` holds what arrived. A process that serves one sample after another
   * keeps one `address`, since its SDKs read their variables once.
   */
  record(testCase: Turn, repeat: number, signal: AbortSignal, run: Run, address?: string): Promise<RawReply>;
  /** Serves what such a process does as it starts, like embedding its documents. That belongs to no sample. */
  passThrough<T>(address: string, signal: AbortSignal, start: Run<T>): Promise<T>;
  close(): Promise<void>;
}

export async function openCapture(
  target: ProgramTarget,
  environment: Environment,
  replay?: RunWithEvidence,
): Promise<Capture> {
  const kinds = [target.capture].flat();
  const openers: OpenRecorder[] = [];
  const hasProxy = kinds.some((kind) => kind !== "otel");
  if (hasProxy) openers.push((await import("./model_proxy.ts")).openProxy(target, environment, replay));
  const hasSpans = kinds.includes("otel");
  if (hasSpans) openers.push((await import("./otel_receiver.ts")).openReceiver(environment));
  const { NO_PROXY, no_proxy } = environment.variables;
  const direct = [no_proxy ?? NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  const handlers = new Map<string, Handler>();
  let server: Promise<LoopbackServer> | undefined;

  function route(request: Request): Response | Promise<Response> {
    const { pathname, search } = new URL(request.url);
    const [, token, path] = /^\/([^/]*)(.*)/.exec(pathname)!;
    return handlers.get(token)?.(request, path + search) ?? new Response(null, { status: 404 });
  }

  /** Until it is disposed, what arrives at `address` is the sample's. */
  async function listen(address: string, { testCase, repeat = 0 }: Partial<LiveSample>, signal: AbortSignal) {
    const { origin } = await (server ??= serveOnLoopback(route));
    const [failure, over] = [new AbortController(), new AbortController()];
    const ended = AbortSignal.any([signal, failure.signal, over.signal]);
    const sample: LiveSample = { testCase, repeat, signal: ended, fail: (error) => failure.abort(error) };
    const recorders = new Map(openers.map((open, index) => [`${address}-${index}`, open(sample)]));
    const allowance = { bytes: MAX_CAPTURED_BYTES };
    const env = { NO_PROXY: direct, no_proxy: direct };
    for (const [token, recorder] of recorders) {
      handlers.set(token, handlerFor(recorder, sample, allowance));
      Object.assign(env, recorder.variables(`${origin}/${token}`));
    }
    function end(): void {
      for (const token of recorders.keys()) handlers.delete(token);
      over.abort();
    }
    return { env, ended, recorders: [...recorders.values()], failure: failure.signal, end, [Symbol.dispose]: end };
  }

  return {
    hasProxy,
    hasSpans,
    async record(testCase, repeat, signal, run, address = crypto.randomUUID()) {
      using line = await listen(address, { testCase, repeat }, signal);
      const ending = await run(line.env, line.ended).then(
        (reply) => ({ reply }),
        (crash) => ({ crash: messageOf(crash) }),
      );
      signal.throwIfAborted();
      const crashed = "crash" in ending;
      const grace = crashed ? setTimeout(line.end, GRACE_MS) : undefined;
      try {
        const recordings = await Promise.all(line.recorders.map((recorder) => recorder.finish(crashed)));
        return replyOf(ending, recordings.reduce(mergeRecordings), line.failure.reason);
      } finally {
        clearTimeout(grace);
      }
    },
    async passThrough(address, signal, start) {
      using line = await listen(address, {}, signal);
      return await start(line.env, line.ended).catch((error) => Promise.reject(line.failure.reason ?? error));
    },
    close: async () => await (await server)?.close(),
  };
}

function handlerFor(recorder: Recorder, sample: LiveSample, allowance: { bytes: number }): Handler {
  return async (request, path) => {
    try {
      return await recorder.handle(request, path, await readRequest(request, allowance));
    } catch (error) {
      // What was not recorded may be the very call that a rule forbids.
      sample.fail(new Error(`Cannot capture the agent: ${messageOf(error)}`));
      return new Response(null, { status: error instanceof TooLarge ? 413 : 400 });
    }
  };
}

async function readRequest(request: Request, allowance: { bytes: number }): Promise<Uint8Array<ArrayBuffer>> {
  const zipped = request.headers.get("content-encoding") === "gzip";
  const body = zipped ? request.body?.pipeThrough(new DecompressionStream("gzip")) : request.body;
  const bytes = await readStream(body ?? null, MAX_REQUEST_BYTES);
  if ((allowance.bytes -= bytes.length) < 0) throw new TooLarge(MAX_CAPTURED_BYTES);
  return bytes;
}

/** `failure` is what made the capture end the agent, if anything did. */
function replyOf(ending: Ending, { problem, hint, ...recorded }: Recording, failure: unknown): RawReply {
  if (failure instanceof InputError) throw failure;
  if (failure) {
    const unknown = { calls: "the capture was cut short", ...recorded.unknown };
    throw new FailedAnswer(messageOf(failure), { ...recorded, unknown });
  }
  if ("crash" in ending) throw new FailedAnswer(hint ? `${ending.crash}\n${hint}` : ending.crash, recorded);
  if (problem) throw new FailedAnswer(hint && hint !== problem ? `${problem}\n${hint}` : problem, recorded);
  return { ...ending.reply, ...recorded };
}
