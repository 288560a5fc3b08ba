import { isObject, type Json, type JsonObject, tryExact } from "../../base/model/json.ts";
import type { Message, Provider } from "../../base/model/provider.ts";
import type { CallStatus, OfferedTool, RawReply, Usage } from "../../base/model/sample.ts";
import type { ToolDeclaration } from "../../base/model/target_info.ts";

/** A service's JSON, read with `?.` because any part of it may be absent. */
// deno-lint-ignore no-explicit-any
export type AnyJson = any;

/** One call of a model. */
export interface Question {
  messages: Message[];
  tools?: ToolDeclaration[];
  calls_as_output?: true;
  /** These three are what a mock's `when` sees. */
  prompt?: string;
  input?: Json;
  variables: JsonObject;
}

/** A provider whose key has been found. */
export interface Model {
  ask(question: Question, signal: AbortSignal): RawReply | Promise<RawReply>;
  /** All that decides the reply, as the key of the cache. */
  request(question: Question): unknown;
}

/** A tool call that a model asked for. */
export interface ToolCall {
  id?: string;
  name?: string;
  input: Json;
  /** As the service wrote it. */
  raw: Json;
}

/** How a tool call ended. */
export interface ToolResult {
  /** That of the call. */
  id?: string;
  /** The tool, where a result comes without the id. */
  name?: string;
  output?: Json;
  /** Only where the API itself says so. */
  status?: CallStatus;
}

/** One entry of the conversation that a request carries. */
export type HistoryItem = { user: string } | { call: ToolCall } | { result: ToolResult };

/** What an agent sent to a model, whatever the API. */
export interface SentPrompt {
  system: string[];
  tools: OfferedTool[];
  history: HistoryItem[];
  /** The service holds the conversation so far, so the history is only what is new. */
  continues: boolean;
}

/** One response of a model, whatever the API. */
export interface Completion {
  /** Absent when the response has no text at all. */
  text?: string;
  calls: ToolCall[];
  /** Of the calls that the service ran itself. */
  results?: ToolResult[];
  /** The tools that the service found on MCP servers. */
  listed_tools?: OfferedTool[];
  refusal?: string;
  finish_reason?: string;
  model?: string;
  usage?: Usage;
  /** How many of the input tokens were read from the service's cache. */
  cached_tokens?: number;
  /** What the API wants back of this turn. */
  native?: Message["native"];
}

/** One API for calling a model. */
export interface ModelApi {
  /** Under the provider's base URL. */
  path: string;
  request(provider: Provider, question: Question): Record<string, unknown>;
  read(body: AnyJson): Completion;
  /** The body that a stream's events add up to. Absent when the stream ended early. */
  assemble(events: AnyJson[]): AnyJson;
  readRequest(body: AnyJson): SentPrompt;
}

export function listOf(value: unknown): AnyJson[] {
  return Array.isArray(value) ? value : [];
}

export function textOrNothing(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The `field` of each part of this `type`, joined. Absent when there is no such part. */
export function joinParts(parts: unknown, type: string, field: string = "text"): string | undefined {
  const found = listOf(parts).filter((part) => part?.type === type);
  return found.length > 0 ? found.map((part) => part[field]).join("") : undefined;
}

/** The text of a message's content, which is either text or a list of parts. */
export function textOf(content: unknown): string | undefined {
  if (typeof content === "string") return content;
  const texts = listOf(content).map((part) => part?.text).filter((text) => typeof text === "string");
  return texts.length > 0 ? texts.join("") : undefined;
}

export function isSystemMessage(message: AnyJson): boolean {
  return message?.role === "system" || message?.role === "developer";
}

export function systemTextsIn(messages: unknown): string[] {
  return listOf(messages).filter(isSystemMessage).flatMap((message) => textOf(message.content) ?? []);
}

export function userWordsIn(message: AnyJson): HistoryItem[] {
  const user = message?.role === "user" && textOf(message.content);
  return user ? [{ user }] : [];
}

/** Arguments that are not JSON stay text, so that the tool contract reports them. */
export function parseArguments(written: Json | undefined): Json {
  return typeof written === "string" ? (written.trim() === "" ? {} : tryExact(written) ?? written) : written ?? {};
}

/** `response_format` in the form of the chat API. */
export function formatOf({ response_format }: Provider): JsonObject | undefined {
  if (typeof response_format === "string") return { type: response_format };
  return isObject(response_format) ? response_format : undefined;
}

/** The JSON Schema that `response_format` asks for, if it asks for one. */
export function schemaOf(provider: Provider): JsonObject | undefined {
  const format = formatOf(provider);
  const schema = isObject(format?.json_schema) ? format.json_schema.schema : format?.schema;
  return isObject(schema) ? schema : undefined;
}

/** The declared tools, each in the form that `format` gives. Absent when there are none: services refuse an empty list. */
export function toolsOf(
  { tools }: Question,
  format: (name: string, description: string | undefined, schema: JsonObject) => object,
): object[] | undefined {
  if (!tools?.length) return undefined;
  return tools.map((tool) =>
    format(tool.name, tool.description, tool.args_schema ?? { type: "object", properties: {} })
  );
}
