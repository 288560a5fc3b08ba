import type { Json, JsonObject } from "./json.ts";

/** A model service and how to call it. Secrets are named here and read from the environment. */
export interface Provider {
  type: "openai" | "openrouter" | "openai-compatible" | "anthropic" | "mock";
  model?: string;
  temperature?: number;
  max_tokens?: number;
  seed?: number;
  response_format?: Json;
  timeout_ms?: number;
  base_url?: string;
  /** The name of the environment variable that holds the key. */
  api_key_env?: string;
  /** Header name to the environment variable that holds its value. */
  header_env?: Record<string, string>;
  /** US dollars for a million tokens. */
  price?: { input: number; output: number; cached_input?: number };
  /** Which OpenAI endpoint to call. The default is `chat`; `embeddings` serves the `similar` assertion. */
  api?: "chat" | "responses" | "embeddings";
  /** More members for the request body, sent as they are: `top_p`, `stop`, `tool_choice`. */
  extra_body?: JsonObject;
  /** A mock's answers. The first whose `when` (CEL over `prompt`, `input`, `variables`) holds is given. */
  responses?: { when?: string; output: Json }[];
}

/** One turn of a chat. */
export interface Message {
  role: string;
  content: Json;
}
