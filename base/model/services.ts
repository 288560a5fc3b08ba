import type { Provider } from "./provider.ts";

/** What differs between the services that a provider's `type` can name. */
export interface Service {
  /** Whose format its requests have. */
  speaks: "openai" | "anthropic" | "gemini" | "bedrock";
  /** Absent where each customer or region has its own. */
  base_url?: string;
  /** The variables by which the service's own SDK is pointed elsewhere. The first that is set counts. */
  base_url_envs?: string[];
  /** The variables that may hold its key. The first that is set counts. */
  key_envs: string[];
  /** Where the key goes, if not in `Authorization: Bearer`. */
  key_header?: string;
  /** What happens when no key is set, if that is no error. */
  without_key?: "sign_in" | "send";
  /** Its names for the members of a Chat Completions request, where they differ. */
  renames?: { max_tokens?: string; seed?: string };
}

/** A `type` that is called over the network. */
export type ServiceName = Exclude<Provider["type"], "mock" | "custom">;

function compatible(base_url: string, key_env: string, more: Partial<Service> = {}): Service {
  return { speaks: "openai", base_url, key_envs: [key_env], ...more };
}

// OpenAI's reasoning models refuse the older name, and not every compatible server knows the newer.
const NEWER_LIMIT = { max_tokens: "max_completion_tokens" };

export const SERVICES: Record<ServiceName, Service> = {
  openai: compatible("https://api.openai.com/v1", "OPENAI_API_KEY", {
    base_url_envs: ["OPENAI_BASE_URL"],
    renames: NEWER_LIMIT,
  }),
  anthropic: {
    speaks: "anthropic",
    base_url: "https://api.anthropic.com",
    base_url_envs: ["ANTHROPIC_BASE_URL"],
    key_envs: ["ANTHROPIC_API_KEY"],
    key_header: "x-api-key",
  },
  gemini: {
    speaks: "gemini",
    base_url: "https://generativelanguage.googleapis.com",
    base_url_envs: ["GOOGLE_GEMINI_BASE_URL"],
    key_envs: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    key_header: "x-goog-api-key",
  },
  vertex: {
    speaks: "gemini",
    base_url_envs: ["GOOGLE_VERTEX_BASE_URL"],
    key_envs: [],
    key_header: "x-goog-api-key",
    without_key: "sign_in",
  },
  azure: {
    speaks: "openai",
    base_url_envs: ["AZURE_OPENAI_ENDPOINT"],
    key_envs: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"],
    key_header: "api-key",
    without_key: "sign_in",
    renames: NEWER_LIMIT,
  },
  bedrock: {
    speaks: "bedrock",
    base_url_envs: ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"],
    key_envs: ["AWS_BEARER_TOKEN_BEDROCK"],
    without_key: "sign_in",
  },
  openrouter: compatible("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
  mistral: compatible("https://api.mistral.ai/v1", "MISTRAL_API_KEY", { renames: { seed: "random_seed" } }),
  xai: compatible("https://api.x.ai/v1", "XAI_API_KEY"),
  perplexity: compatible("https://api.perplexity.ai", "PERPLEXITY_API_KEY"),
  fireworks: compatible("https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"),
  cerebras: compatible("https://api.cerebras.ai/v1", "CEREBRAS_API_KEY", { renames: NEWER_LIMIT }),
  litellm: compatible("http://localhost:4000", "LITELLM_API_KEY", {
    base_url_envs: ["LITELLM_API_BASE"],
    without_key: "send",
  }),
  ollama: compatible("http://localhost:11434", "OLLAMA_API_KEY", { without_key: "send" }),
  "openai-compatible": { speaks: "openai", key_envs: [], without_key: "send" },
};

/** The service of a provider that is no mock. */
export function serviceOf({ type }: Provider): Service {
  return SERVICES[type as ServiceName];
}

/** The format of a provider's requests. Vertex serves Claude in Anthropic's. */
export function formatSpokenBy(provider: Provider): Service["speaks"] {
  return provider.type === "vertex" && provider.model?.startsWith("claude") ? "anthropic" : serviceOf(provider).speaks;
}
