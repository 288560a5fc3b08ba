// What promptfoo sends to OpenAI's two APIs, and to the services that copy them.
import { isObject, type Json } from "../../base/model/json.ts";
import { serviceOf } from "../../base/model/services.ts";
import type { ModelConfig } from "./model_config.ts";
import type { Service } from "./model_services.ts";
import { toolsIn, translated } from "./model_tools.ts";

/** A model of a service, and its config. */
export interface Configured {
  service: Service;
  model: string;
  config: ModelConfig;
}

/** Fields of a provider. They are checked once all are known. */
export interface Settings {
  temperature?: Json;
  max_tokens?: Json;
  seed?: Json;
  response_format?: Json;
  extra_body: object;
}

const COMMON = [
  ...["tool_choice", "user", "metadata", "store", "service_tier"],
  ...["safety_identifier", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"],
];

/** These refuse a temperature, and take no `max_tokens`. */
function isReasoningModel({ service, model, config }: Configured): boolean {
  if (service.provider.type !== "azure") return /(^|\/)(ft:)?(o[134]|gpt-[5-9])/.test(model);
  // A deployment may have any name.
  const isSaidTo = Object.values(config.pick("isReasoningModel", "o1")).some(Boolean);
  return isSaidTo || /(^|-)(o[134]|gpt-[5-9])/i.test(String(config.get("modelName") ?? model));
}

/** The setting, or else promptfoo's usual value. */
function orUsual({ service, config }: Configured, key: "temperature" | "max_tokens"): Json | undefined {
  const isOmitted = config.get("omitDefaults") ?? service.without?.includes(key);
  const variable = service.provider.type === "mistral" ? undefined : `OPENAI_${key.toUpperCase()}`;
  return config.get(key, variable) ?? (isOmitted ? undefined : { temperature: 0, max_tokens: 1024 }[key]);
}

export function chatSettings(configured: Configured): Settings {
  const { service, model, config } = configured;
  const reasons = isReasoningModel(configured);
  const tunable = reasons || model.includes("gpt-oss");
  const sampling = ["top_p", "presence_penalty", "frequency_penalty"];
  const { extra_body: limit, max_tokens } = chatLimit(configured, reasons);
  return {
    temperature: reasons ? undefined : orUsual(configured, "temperature"),
    max_tokens,
    ...config.pick("seed", "response_format"),
    extra_body: {
      ...limit,
      ...Object.fromEntries(sampling.map((key) => [key, config.get(key, `OPENAI_${key.toUpperCase()}`)])),
      ...config.pick(...COMMON, "stop", "functions", "function_call"),
      ...reasons && service.provider.type === "azure" && !config.get("omitDefaults") && { reasoning_effort: "medium" },
      ...tunable && config.pick("reasoning_effort"),
      .../(^|\/)o[134]/.test(model) && config.pick("reasoning"),
      .../gpt-[5-9]/.test(model) && config.pick("verbosity"),
      ...Array.isArray(service.members) && config.pick(...service.members),
      tools: toolsIn(config),
    },
  };
}

/** Under the name that promptfoo gives it: many a server behind `apiBaseUrl` knows only `max_tokens`. */
function chatLimit(configured: Configured, reasons: boolean): Settings {
  const { service: { provider }, model, config } = configured;
  const newer = () => config.get("max_completion_tokens", "OPENAI_MAX_COMPLETION_TOKENS");
  const thinksAtGroq = provider.api_key_env === "GROQ_API_KEY" && /gpt-oss|qwen/.test(model);
  const usesNewer = reasons || thinksAtGroq || (provider.type === "cerebras" && newer() !== undefined);
  const takesOlder = !reasons || provider.type === "azure" || /gpt-[6-9]/.test(model);
  const name = usesNewer ? "max_completion_tokens" : "max_tokens";
  const limit = usesNewer
    ? newer() ?? (takesOlder ? config.get("max_tokens") : undefined)
    : orUsual(configured, "max_tokens");
  const isUsualName = name === (serviceOf(provider).renames?.max_tokens ?? "max_tokens");
  return isUsualName ? { max_tokens: limit, extra_body: {} } : { extra_body: { [name]: limit } };
}

export function responsesSettings(configured: Configured): Settings {
  const { config, model } = configured;
  const reasons = isReasoningModel(configured);
  const effort = reasons ? config.get("reasoning_effort") : undefined;
  const reasoning = { ...effort !== undefined && { effort }, ...config.get("reasoning") as object };
  const verbosity = /gpt-[5-9]/.test(model) ? config.get("verbosity") : undefined;
  // Only its variable stands in for the limit here, and not the key `max_tokens`.
  const usualLimit = config.variable(reasons ? "OPENAI_MAX_COMPLETION_TOKENS" : "OPENAI_MAX_TOKENS") ??
    (reasons || config.get("omitDefaults") ? undefined : 1024);
  return {
    temperature: reasons ? undefined : orUsual(configured, "temperature"),
    max_tokens: config.get("max_output_tokens") ?? usualLimit,
    response_format: strictFormat(config.get("response_format")),
    extra_body: {
      top_p: config.get("top_p", "OPENAI_TOP_P"),
      ...config.pick(...COMMON, "instructions", "parallel_tool_calls", "include", "truncation", "max_tool_calls"),
      ...config.pick("previous_response_id"),
      reasoning: Object.keys(reasoning).length > 0 ? reasoning : undefined,
      text: verbosity && { verbosity },
      tools: translated(toolsIn(config), (declared) => ({ type: "function", ...declared })),
    },
  };
}

/** A schema is strict unless it says otherwise, and needs a name. */
function strictFormat(format: Json | undefined): Json | undefined {
  if (!isObject(format) || format.type !== "json_schema") return format;
  const { json_schema, ...flat } = format;
  return { name: "response_schema", strict: true, ...flat, ...json_schema as object };
}
