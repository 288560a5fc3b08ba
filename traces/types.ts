import type { Json, JsonObject } from "../base/model/json.ts";
import type { CallStatus, Offered, Step, Unknown, Usage } from "../base/model/sample.ts";

/** What one run of an agent did, whatever format recorded it. */
export interface Trace {
  /** The file's own id for the trace, or else one made from its name. */
  id: string;
  /** What the agent was asked. */
  input?: Json;
  /** Absent when the file holds no answer, as when an instrumentation leaves text out. */
  output?: string;
  /** Why the run crashed. It then has no answer, but keeps its steps. */
  error?: string;
  /** The parts that the file does not hold whole, each with why. */
  unknown?: Unknown;
  /** The system prompts and tool definitions that its models were given. */
  offered?: Offered;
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

/** Gives nothing for items that are not in its format. `name` is for a trace that has no id of its own. */
export type Format = (items: Json[], name: string) => TraceFile | undefined;

/** What a reader found in one run, before `reconcile` checks that it adds up. */
export interface Recording extends
  Pick<
    Trace,
    "id" | "input" | "output" | "error" | "unknown" | "offered" | "embeddings" | "latency_ms" | "attributes"
  > {
  events: RunEvent[];
  /** What the source says that all its model calls used. */
  total?: Usage;
  /** A framework recorded the run, and would show a tool call even where the model's reply is left out. */
  showsTools?: boolean;
}

export type RunEvent = { type: "user"; text: string } | ModelEvent | ToolEvent;

export interface ModelEvent extends Pick<Step, "name" | "provider" | "model" | "usage"> {
  type: "model";
  depth?: number;
  /** Absent when the source left out what the model said. */
  reply?: Pick<Message, "text" | "unread">;
  finish?: string;
  failed?: boolean;
  /** A tool call that it asked for, or that ran before the next model call, is among the events. */
  hasCalls?: boolean;
}

export interface ToolEvent {
  type: "tool";
  depth?: number;
  call: Call;
  /** Any object that the calls of one turn share. */
  turn?: object;
  /** It has a record of its own, so it ran and had a result. */
  ran?: boolean;
  /** No record of it holds its arguments. A message that lists none, on the other hand, gave none. */
  lacksArguments?: boolean;
}

/** A tool call that a model asked for, or its result. */
export interface Call {
  id?: string;
  name?: string;
  args?: Json;
  result?: Json;
  /** As the source marks it. */
  status?: CallStatus;
  /** The service ran it while the model was answering, so it shares its turn with no other call. */
  hosted?: boolean;
}

/** One message, in no vendor's spelling. */
export interface Message {
  role: "assistant" | "user" | "tool" | "system" | "other";
  id?: string;
  text?: string;
  calls: Call[];
  /** Answers to earlier calls. */
  results: Call[];
  /** How it may hide a call, like "is cut short". */
  unread?: string;
  /** It goes on with the assistant's message before it, as one model call. */
  continues?: boolean;
  finish?: string;
  /** Of a reply, the messages that it was put together from. */
  sources?: Message[];
  /** The agent that wrote it. */
  agent?: string;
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
  /** What went wrong, if its status is an error. */
  error?: string;
  /** It was exported before it ended. */
  unfinished?: boolean;
  /** Its parent is in another process, and need not be in the file. */
  hasRemoteParent?: boolean;
  /** It names children that are not in the file. */
  lacksChildren?: boolean;
  /** From a source that has fields of its own in place of attributes. */
  facts?: Facts;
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
  /** The spans are rows of a listing: whether a cursor leads on, and how many rows there are in all. */
  page?: { hasNext: boolean; rows?: number };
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
  /** Why the model stopped, in the service's own words. */
  finish?: string;
  /** The tools, and any system prompt that is not among the messages. */
  offered?: () => Offered;
  /** Of a tool span. */
  tool?: string;
  call_id?: string;
  /** The names of arguments that are given by position. */
  parameters?: string[];
  args?: Json;
  result?: Json;
  status?: CallStatus;
  /** The span is of a handoff, and names the next agent in place of the tool that the model called. */
  isHandoff?: boolean;
  /** The span ended before the tool ran, to wait for a person's approval. */
  awaitsApproval?: boolean;
  /** What a span around model calls was asked, and what it answered. */
  question?: Json;
  answer?: string;
}

/** Gives nothing for a span that has none of its attributes. */
export type Vocabulary = (span: Span) => Facts | undefined;
