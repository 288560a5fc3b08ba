import { createParser } from "eventsource-parser";
import { isObject, type Json, tryExact } from "../../base/model/json.ts";
import { anthropicMessages } from "../providers/anthropic.ts";
import type { AnyJson, ModelApi } from "../providers/model_api.ts";
import { openaiChat } from "../providers/openai_chat.ts";
import { openaiResponses } from "../providers/openai_responses.ts";
import type { ApiRequest, Exchange } from "./types.ts";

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
  if (!type.includes("event-stream")) return tryExact(text);
  const events: (Json | undefined)[] = [];
  createParser({ onEvent: ({ data }) => events.push(tryExact(data)) }).feed(`${text}\n\n`);
  return apiOf(request)?.assemble(events.filter(isObject));
}
