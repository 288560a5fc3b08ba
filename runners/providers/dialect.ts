import { isObject, type Json, type JsonObject, tryJson } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { Usage } from "../../base/model/sample.ts";
import type { Question } from "./open_model.ts";

/** A service's JSON, read with `?.` because any part of it may be absent. */
// deno-lint-ignore no-explicit-any
export type Wire = any;

/** A tool call that a model asked for. */
interface ToolCall {
  id?: string;
  name?: string;
  input: Json;
  /** As the service wrote it. */
  written: Json;
}

/** One response of a model, whatever the API. */
export interface Completion {
  /** Absent when the response has no text at all. */
  text?: string;
  calls: ToolCall[];
  refusal?: string;
  finish_reason?: string;
  model?: string;
  usage?: Usage;
  /** How many of the input tokens were read from the service's cache. */
  cached_tokens?: number;
}

/** One API for calling a model. */
export interface Dialect {
  /** Under the provider's base URL. */
  path: string;
  request(provider: Provider, question: Question): Record<string, unknown>;
  read(body: Wire): Completion;
  /** The body that a stream's events add up to. Absent when the stream ended early. */
  assemble(events: Wire[]): Wire;
  /** The tool results that a request carries, in order. */
  results(request: Wire): { id?: string; output: Json }[];
}

export function listOf(value: unknown): Wire[] {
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

/** Arguments that are not JSON stay text, so that the tool contract reports them. */
export function parseArguments(written: Json | undefined): Json {
  return typeof written === "string" ? (written.trim() === "" ? {} : tryJson(written) ?? written) : written ?? {};
}

/** `response_format` in the form of the chat API. */
export function formatOf({ response_format }: Provider): JsonObject | undefined {
  if (typeof response_format === "string") return { type: response_format };
  return isObject(response_format) ? response_format : undefined;
}

/** The declared tools, each spelt by `spell`. Absent when there are none: services refuse an empty list. */
export function toolsOf(
  { tools }: Question,
  spell: (name: string, description: string | undefined, schema: JsonObject) => object,
): object[] | undefined {
  if (!tools?.length) return undefined;
  return tools.map((tool) =>
    spell(tool.name, tool.description, tool.args_schema ?? { type: "object", properties: {} })
  );
}
