import type { Json } from "../../base/model/json.ts";
import type { RawReply, Step } from "../../base/model/sample.ts";
import type { Turn } from "../turn.ts";

/** The sample that is being captured. */
export interface LiveSample {
  /** Absent while a worker loads its file. */
  testCase?: Turn;
  repeat: number;
  /** Aborts when the sample is over. */
  signal: AbortSignal;
  /** Ends the agent, and the sample with this error. */
  fail(error: Error): void;
}

/** What was learnt of an agent's run. */
export interface Recording extends Partial<Omit<RawReply, "trace">> {
  trace?: Step[];
  /** Why the run cannot be graded, whatever the agent printed. */
  problem?: string;
  /** What may explain it, if the agent failed. */
  hint?: string;
}

/** Listens to the agent of one sample. */
export interface Recorder {
  /** The variables that make the agent's libraries talk to `address`. */
  variables(address: string): Record<string, string>;
  /** `path` is what follows the address. Throwing makes the sample an error. */
  handle(request: Request, path: string, body: Uint8Array<ArrayBuffer>): Response | Promise<Response>;
  /** `crashed` says that the agent did not run to its end. */
  finish(crashed: boolean): Recording | Promise<Recording>;
}

export type OpenRecorder = (sample: LiveSample) => Recorder;

/** The family of APIs that an agent's SDK speaks. */
export type Sdk = "openai" | "anthropic";

/** A request to a provider, without its headers. A body that is not JSON is a digest. */
export type ApiRequest = { method: string; path: string; body: Json };

/** A call and its response, as a run stores them. */
export type Exchange = { request: ApiRequest; status: number; type: string; text: string };

/** A request as it reached the proxy. */
export interface IncomingCall {
  sdk: Sdk;
  request: ApiRequest;
  headers: Headers;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Where one sample's calls are answered. */
export type OpenUpstream = (sample: LiveSample) => {
  answer(call: IncomingCall): Response | Promise<Response>;
  /** The exchanges in order, and what else the recording should say. */
  finish(): Promise<Recording & { exchanges: Exchange[] }>;
};
