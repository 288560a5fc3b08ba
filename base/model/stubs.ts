import type { Json } from "./json.ts";

/** One way to answer a call of a tool, in place of the tool. It has either `result` or `error`. */
export interface Stub {
  /** CEL over `args`. Without it, any call matches. */
  when?: string;
  /** What the tool returns. */
  result?: Json;
  /** The words with which the tool fails. */
  error?: string;
  /** How long the answer takes. */
  delay_ms?: number;
  /** How many calls of one sample it answers. The default is all. */
  times?: number;
}

/** For each tool, the entries that are tried in order. */
export type Stubs = Record<string, Stub[]>;
