import type { Json } from "../../base/model/json.ts";
import type { RawReply } from "../../base/model/sample.ts";
import type { Case } from "../../suite/types.ts";

/** The sample that is being captured. */
export interface LiveSample {
  testCase: Case;
  repeat: number;
  /** Aborts when the sample is over. */
  signal: AbortSignal;
  /** Ends the agent, and the sample with this error. */
  fail(error: Error): void;
}

/** Listens to the agent of one sample. */
export interface Recorder {
  /** The variables that make the agent's libraries talk to `address`. */
  variables(address: string): Record<string, string>;
  /** `path` is what follows the address. Throwing makes the sample an error. */
  handle(request: Request, path: string, body: Uint8Array<ArrayBuffer>): Response | Promise<Response>;
  /** What the agent did. It throws when that is not known. */
  finish(): Partial<RawReply> | Promise<Partial<RawReply>>;
}

/** A request to a provider, without its headers. A body that is not JSON is a digest. */
export type ApiRequest = { method: string; path: string; body: Json };

/** A call and its response, as a run stores them. */
export type Exchange = { request: ApiRequest; status: number; type: string; text: string };

/** Where one sample's calls are answered. */
export type OpenUpstream = (sample: LiveSample) => {
  answer(call: ApiRequest, headers: Headers, body: Uint8Array<ArrayBuffer>): Response | Promise<Response>;
  /** The exchanges in order, and what else the reply should say. */
  finish(): Promise<Pick<RawReply, "latency_ms" | "reused"> & { exchanges: Exchange[] }>;
};
