import type { Json, JsonObject } from "./json.ts";

/** A model service and how to call it. Secrets are named here and read from the environment. */
export interface Provider {
  /** The service to call. A `mock` answers offline. `custom` only names one of its suite's `custom_graders`. */
  type:
    | "openai"
    | "anthropic"
    | "gemini"
    | "vertex"
    | "azure"
    | "bedrock"
    | "openrouter"
    | "mistral"
    | "xai"
    | "perplexity"
    | "fireworks"
    | "cerebras"
    | "litellm"
    | "ollama"
    | "openai-compatible"
    | "mock"
    | "custom";
  /** The model's id at that provider. At Azure, the name of a deployment. */
  model?: string;
  /** Sent only if it is set. */
  temperature?: number;
  /** The most tokens that an answer may have. */
  max_tokens?: number;
  /** Sent only if it is set. */
  seed?: number;
  /** Asks for JSON, in OpenAI's spelling. */
  response_format?: Json;
  /** How long one request may take. */
  timeout_ms?: number;
  /** The API's address, in place of the provider's own. */
  base_url?: string;
  /** Of Bedrock or Vertex. */
  region?: string;
  /** The Google Cloud project, for Vertex. */
  project?: string;
  /** The version of Azure's, Gemini's or Vertex's API. */
  api_version?: string;
  /** The name of the environment variable that holds the key. */
  api_key_env?: string;
  /** Header name to the environment variable that holds its value. */
  header_env?: Record<string, string>;
  /** US dollars for a million tokens. */
  price?: { input: number; output: number; cached_input?: number };
  /** Which OpenAI endpoint to call. The default is `chat`; `embeddings` serves the `similar` assertion. */
  api?: "chat" | "responses" | "embeddings";
  /** More members for the request body, merged into it as they are: `top_p`, `stop`, `tool_choice`. */
  extra_body?: JsonObject;
  /** A mock's answers. The first whose `when` (CEL over the question) holds is given. */
  responses?: { when?: string; output?: Json; tool_calls?: { name: string; args?: Json }[] }[];
}

/** One turn of a chat, in the form of OpenAI's Chat Completions. Each provider translates it. */
export interface Message {
  /** Like `system`, `user`, `assistant` or `tool`. */
  role: string;
  /** Text, or a list of parts. A tool's result may be any JSON. */
  content: Json;
  /** The tools that an assistant called. */
  tool_calls?: MessageCall[];
  /** The call that a tool's result answers. */
  tool_call_id?: string;
  /** The tool failed. Sent to the APIs that have a way to say so. */
  is_error?: boolean;
  /** An assistant's turn as its API wrote it, with the reasoning and signatures that the API wants back. */
  native?: { api: string; content: Json };
}

/** A tool call in a chat. */
export interface MessageCall {
  /** The message with its result names it. */
  id: string;
  /** The kind of call. */
  type: "function";
  /** The tool, and its arguments as JSON text. */
  function: { name: string; arguments: string };
}
