import type { Json, JsonObject } from "../base/model/json.ts";
import type { Step, Usage } from "../base/model/sample.ts";

/** What one run of an agent did, whatever format recorded it. */
export interface Trace {
  /** The file's own id for the trace, or else one made from its name. */
  id: string;
  /** What the agent was asked. */
  input?: Json;
  /** Absent when the file holds no answer, as when an instrumentation leaves text out. */
  output?: string;
  /** `depth` counts the tool calls that a step ran inside. */
  steps: (Step & { depth?: number })[];
  /** A reply without a `trace`: its calls are unknown, not none. */
  steps_unknown?: true;
  /** Where the user spoke more than once: each message, and the tools that were called before the next. */
  turns?: { input: string; tools: string[] }[];
  /** Of the model calls. */
  usage?: Usage;
  /** Embedding calls, which are neither steps nor part of `usage`. */
  embeddings?: { calls: number; input_tokens?: number };
  /** How long the answer took. */
  latency_ms?: number;
  /** Those of the resource and the spans, where the outermost wins; or a benchmark's task, trial and reward. */
  attributes?: JsonObject;
}

/** The traces of a file, in order of start. */
export interface TraceFile {
  /** The name of the format that was recognised. */
  format: string;
  /** One for each run of the agent. */
  traces: Trace[];
}

/** A tool call that a model asked for. */
export interface Call {
  id?: string;
  name?: string;
  args?: Json;
  result?: Json;
}

/** One message, in no vendor's spelling. */
export interface Message {
  role: "assistant" | "user" | "tool" | "other";
  id?: string;
  text?: string;
  calls: Call[];
  /** Answers to earlier calls. */
  results: Call[];
  /** A key or type that tells of a tool, and was not understood. */
  unread?: string;
  model?: string;
  usage?: Usage;
}

/** A span, out of its container. Times are in nanoseconds. */
export interface Span {
  trace: string;
  id: string;
  parent?: string;
  name: string;
  /** The instrumentation that recorded it. */
  scope?: string;
  start: bigint;
  end: bigint;
  attributes: JsonObject;
  resource?: JsonObject;
  events: SpanEvent[];
}

/** A span's event, with its attributes and body in `fields`. */
export interface SpanEvent {
  name?: string;
  fields: JsonObject;
}

/** An event that was exported as a log record, apart from its span. */
export interface LogRecord extends SpanEvent {
  trace?: string;
  span?: string;
  time?: bigint;
}

/** What one JSON value of a span export holds. */
export interface Batch {
  format: string;
  spans: Span[];
  logs?: LogRecord[];
}

/** Gives nothing for a value that is not its kind of container. */
export type Container = (value: JsonObject) => Batch | undefined;

/** What a span says about an agent. A vocabulary leaves out what it does not know. */
export interface Facts {
  kind?: "model" | "tool" | "agent" | "embedding";
  agent?: string;
  provider?: string;
  model?: string;
  usage?: Usage;
  /** The messages that a model was sent. Read on demand, since every call repeats the whole conversation. */
  prompt?: () => Message[];
  reply?: Message;
  /** Of a tool span. */
  tool?: string;
  call_id?: string;
  /** The names of arguments that are given by position. */
  parameters?: string[];
  args?: Json;
  result?: Json;
  /** What a span around model calls was asked, and what it answered. */
  question?: Json;
  answer?: string;
}

/** Gives nothing for a span that has none of its attributes. */
export type Vocabulary = (span: Span) => Facts | undefined;
