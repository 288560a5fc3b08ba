import type { Provider } from "../../base/model/provider.ts";

/** What the first word of a provider's id stands for. */
export interface Service {
  provider: Provider;
  /** The variables that move it, as promptfoo tries them. One that ends in `_HOST` holds only a host. */
  addresses?: string[];
  /** What follows such a host. */
  path?: string;
  /** Its own members of a chat request, which are sent as they are written. `all` is every key of the config. */
  members?: string[] | "all";
  /** Which of the usual temperature and token limit it does not get. */
  without?: ("temperature" | "max_tokens")[];
}

function compatible(base_url: string, api_key_env: string): Provider {
  return { type: "openai-compatible", base_url, api_key_env };
}

const google: Service = {
  provider: { type: "gemini" },
  addresses: ["GOOGLE_API_HOST", "PALM_API_HOST", "GOOGLE_API_BASE_URL"],
};
const azure: Service = {
  provider: { type: "azure" },
  addresses: [
    ...["AZURE_API_BASE_URL", "AZURE_OPENAI_API_BASE_URL", "AZURE_OPENAI_BASE_URL"],
    ...["AZURE_API_HOST", "AZURE_OPENAI_API_HOST"],
  ],
  members: ["data_sources"],
};

export const SERVICES: Map<string, Service> = new Map(Object.entries<Service>({
  openai: { provider: { type: "openai" }, addresses: ["OPENAI_API_HOST", "OPENAI_API_BASE_URL"], path: "/v1" },
  anthropic: { provider: { type: "anthropic" } },
  google,
  palm: google,
  vertex: { provider: { type: "vertex" }, addresses: ["VERTEX_API_HOST"] },
  azure,
  azureopenai: azure,
  bedrock: { provider: { type: "bedrock" } },
  ollama: { provider: { type: "ollama" }, addresses: ["OLLAMA_BASE_URL"] },
  openrouter: { provider: { type: "openrouter" }, members: ["provider", "transforms", "models", "route"] },
  mistral: {
    provider: { type: "mistral" },
    addresses: ["MISTRAL_API_HOST", "MISTRAL_API_BASE_URL"],
    path: "/v1",
    members: ["random_seed", "safe_prompt", "parallel_tool_calls", "prediction", "prompt_mode", "reasoning_effort"],
    without: ["temperature"],
  },
  xai: {
    provider: { type: "xai" },
    addresses: ["XAI_API_BASE_URL"],
    members: ["reasoning_effort", "search_parameters"],
  },
  perplexity: {
    provider: { type: "perplexity" },
    members: [
      ...["search_domain_filter", "search_recency_filter", "search_after_date_filter", "search_before_date_filter"],
      ...["return_related_questions", "return_images", "web_search_options"],
    ],
  },
  fireworks: { provider: { type: "fireworks" }, addresses: ["FIREWORKS_API_BASE_URL"] },
  cerebras: { provider: { type: "cerebras" }, members: "all" },
  litellm: { provider: { type: "litellm" }, without: ["temperature", "max_tokens"] },
  groq: {
    provider: compatible("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    members: ["reasoning_format", "include_reasoning", "compound_custom", "search_settings"],
  },
  deepseek: {
    provider: compatible("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    members: ["reasoning_effort"],
    without: ["max_tokens"],
  },
  togetherai: { provider: compatible("https://api.together.xyz/v1", "TOGETHER_API_KEY"), members: "all" },
}));
