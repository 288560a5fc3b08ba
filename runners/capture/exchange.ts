import { createParser } from "eventsource-parser";
import { isObject, type Json, type JsonObject, tryExact } from "../../base/model/json.ts";
import { toolSignIn } from "../../traces/tool_signs.ts";
import { anthropicMessages } from "../providers/anthropic.ts";
import type { AnyJson, ModelApi } from "../providers/model_api.ts";
import { openaiChat } from "../providers/openai_chat.ts";
import { openaiResponses } from "../providers/openai_responses.ts";
import type { ApiRequest, Exchange } from "./types.ts";

/** These may repeat earlier calls, or describe what a model can do, but ask for no new one. */
const ASKS_NO_MODEL = /^(\/v1)?\/(responses|conversations|models|embeddings)\b/;

/** The API that a call speaks. Absent for one that asks no model for a reply, such as an embedding. */
export function apiOf({ method, path }: ApiRequest): ModelApi | undefined {
  const [route] = path.split("?");
  // A response that was started with `background` is fetched later.
  if (method === "GET" && /^\/responses\/[^/]+$/.test(route)) return openaiResponses;
  if (method !== "POST") return undefined;
  return [openaiChat, openaiResponses, anthropicMessages].find((api) => route === api.path);
}

/** The JSON of a response, or what its stream adds up to. Absent when it is cut short. */
export function bodyOf({ request, type, text }: Exchange): AnyJson {
  return type.includes("event-stream") ? apiOf(request)?.assemble(eventsIn(text)) : tryExact(text);
}

/** Whether a response of an API that is not read, such as batches or a hosted agent's sessions, tells of a tool call. */
export function hidesCall({ request, type, text }: Exchange): boolean {
  if (apiOf(request) || ASKS_NO_MODEL.test(request.path)) return false;
  return toolSignIn(type.includes("event-stream") ? eventsIn(text) : tryExact(text)) !== undefined;
}

function eventsIn(stream: string): JsonObject[] {
  const events: (Json | undefined)[] = [];
  createParser({ onEvent: ({ data }) => events.push(tryExact(data)) }).feed(`${stream}\n\n`);
  return events.filter(isObject);
}
