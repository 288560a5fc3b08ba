import { providerShape } from "../../base/lang/provider_shape.ts";
import { isObject, type Json, type JsonObject, tryJson } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { ToolDeclaration } from "../../base/model/target_info.ts";
import { ConfigNode, lastGiven } from "./config_node.ts";
import { withFiles } from "./files.ts";
import type { ConfigEnvironment } from "./secrets.ts";

function compatible(base_url: string, api_key_env?: string): Provider {
  return { type: "openai-compatible", base_url, api_key_env };
}

/** What the first word of a provider's id stands for. */
const SERVICES = new Map<string, Provider>([
  ["openai", { type: "openai" }],
  ["anthropic", { type: "anthropic" }],
  ["openrouter", { type: "openrouter" }],
  ["ollama", compatible("http://localhost:11434/v1")],
  ["groq", compatible("https://api.groq.com/openai/v1", "GROQ_API_KEY")],
  ["deepseek", compatible("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY")],
  ["togetherai", compatible("https://api.together.xyz/v1", "TOGETHER_API_KEY")],
]);

const ID = /^(\w+):(?:(chat|messages|responses|embeddings?):)?(.+)$/;
const OTHER_ENDPOINT =
  /^(completion|assistant|image|video|moderation|realtime|transcription|agents|chatkit|codex[\w-]*|claude-(agent-sdk|code))(:|$)/;

/** Settings that go into the request as they are. */
const SENT = [
  "top_p",
  "top_k",
  "stop",
  "stop_sequences",
  "presence_penalty",
  "frequency_penalty",
  "logit_bias",
  "user",
  "tool_choice",
  "parallel_tool_calls",
  "reasoning_effort",
  "reasoning",
  "verbosity",
  "thinking",
  "instructions",
  "service_tier",
  "store",
  "metadata",
  "provider",
  "transforms",
  "models",
  "route",
];
const TOKEN_LIMITS = ["max_completion_tokens", "max_output_tokens", "max_tokens", "num_predict"];
const SETTINGS = [
  "temperature",
  "seed",
  "response_format",
  "tools",
  "passthrough",
  "omitDefaults",
  "showThinking",
  "maxRetries",
  "apiKey",
  "apiKeyEnvar",
  "apiKeyRequired",
  "apiBaseUrl",
  "apiHost",
  "headers",
  "cost",
  "inputCost",
  "outputCost",
  ...TOKEN_LIMITS,
  ...SENT,
];

export function isEmbedding(id: string): boolean {
  return /^\w+:(embeddings?:|text-embedding)/.test(id);
}

/** The model that an id like `openai:chat:gpt-5` names. Later `configs` win over earlier ones. */
export function readModel(
  id: string,
  entry: ConfigNode,
  configs: ConfigNode[],
  environment: ConfigEnvironment,
): { provider: Provider; tools?: ToolDeclaration[] } {
  if (id === "echo") return { provider: { type: "mock", model: "echo" } };
  const [, service, endpoint, model] = ID.exec(id) ?? [];
  if (!SERVICES.has(service) || OTHER_ENDPOINT.test(model)) {
    const services = [...SERVICES.keys()].join(", ");
    entry.unsupported(`the provider "${id}"`, `use ${services}, a URL, exec: or echo; openai: takes any "apiBaseUrl"`);
  }
  for (const config of configs) config.only(SETTINGS, `the config of "${id}"`);
  const setting: Setting = (key) => {
    const node = lastGiven(configs, key);
    if (node.value === undefined) return settingInVariable(service, key, environment);
    const text = JSON.stringify(withFiles(node.value, node));
    return JSON.parse(text, (_, part) => typeof part === "string" ? environment.filled(part, node) : part);
  };

  const { tools, raw } = readTools(setting("tools"), lastGiven(configs, "tools"));
  const sent = isEmbedding(id) ? {} : Object.fromEntries(SENT.map((key) => [key, setting(key)]));
  const extra_body = { ...sent, tools: raw, ...setting("passthrough") as object };
  const onlyResponds = !endpoint && service === "openai" && /-(pro|codex)\b/.test(model);
  const [input, output] = ["inputCost", "outputCost"].map((key) => Number(setting(key) ?? setting("cost")) * 1e6);
  const spec = {
    ...SERVICES.get(service),
    ...addressOf(service, setting, environment),
    ...credentialsOf(service, lastGiven(configs, "apiKey"), lastGiven(configs, "headers"), environment),
    ...!isEmbedding(id) && samplingOf(service, model, setting),
    model,
    api: endpoint === "responses" || onlyResponds ? "responses" : undefined,
    price: Number.isNaN(input + output) ? undefined : { input, output },
    extra_body: JSON.stringify(extra_body) === "{}" ? undefined : extra_body,
  };
  const checked = new ConfigNode(entry.source, entry.dir, configs[0].path, JSON.parse(JSON.stringify(spec)));
  return { provider: checked.parse(providerShape), tools };
}

/** A key of the config, with its files read and its environment variables filled in. */
type Setting = (key: string) => Json | undefined;

/** The settings that promptfoo also takes from a variable, like `OPENAI_TEMPERATURE`. */
const IN_VARIABLES = {
  ANTHROPIC: ["temperature", "max_tokens"],
  OPENAI: ["temperature", "max_tokens", "max_completion_tokens", "top_p"],
};

function settingInVariable(service: string, key: string, environment: ConfigEnvironment): Json | undefined {
  const prefix = service === "anthropic" ? "ANTHROPIC" : "OPENAI";
  if (service === "ollama" || !IN_VARIABLES[prefix].includes(key)) return undefined;
  const text = environment.lookUp(`${prefix}_${key.toUpperCase()}`);
  return text ? tryJson(text) ?? text : undefined;
}

/** With promptfoo's defaults. OpenAI's reasoning models refuse a temperature, and ignore `max_tokens` there. */
function samplingOf(service: string, model: string, setting: Setting): object {
  const reasons = /(^|\/)(o\d|gpt-[5-9])/.test(model);
  const hasDefaults = !reasons && service !== "ollama" && !setting("omitDefaults");
  const limit = TOKEN_LIMITS.filter((key) => !reasons || key !== "max_tokens").map(setting).find(Boolean);
  const usualTemperature = hasDefaults && service !== "anthropic" ? 0 : undefined;
  return {
    temperature: reasons ? undefined : setting("temperature") ?? usualTemperature,
    max_tokens: limit ?? (hasDefaults ? 1024 : undefined),
    seed: setting("seed"),
    response_format: setting("response_format"),
  };
}

/** One of OpenAI's models that the config does not name, at the address that the environment gives. */
export function defaultOpenAi(model: string, environment: ConfigEnvironment): Provider {
  const base_url = addressInVariables("openai", environment);
  const headers = accountHeaders("openai", environment);
  const header_env = headers.length > 0 ? Object.fromEntries(headers) : undefined;
  return { type: "openai", model, ...base_url && { base_url }, ...header_env && { header_env } };
}

/** The runner itself reads `OPENAI_BASE_URL`, which promptfoo puts last. */
function addressInVariables(service: string, environment: ConfigEnvironment): string | undefined {
  const [host, ollama] = [environment.lookUp("OPENAI_API_HOST"), environment.lookUp("OLLAMA_BASE_URL")];
  if (service === "openai") return host ? `https://${host}/v1` : environment.lookUp("OPENAI_API_BASE_URL");
  return service === "ollama" && ollama ? `${ollama}/v1` : undefined;
}

/** The headers that say who pays for a call to OpenAI, each with the variable that is set for it. */
function accountHeaders(service: string, environment: ConfigEnvironment): string[][] {
  const headers = [["OpenAI-Organization", "OPENAI_ORGANIZATION"], ["OpenAI-Project", "OPENAI_PROJECT_ID"]];
  return headers.filter(([, variable]) => service === "openai" && environment.lookUp(variable));
}

function addressOf(service: string, setting: Setting, environment: ConfigEnvironment): object {
  const host = setting("apiHost");
  const base_url = setting("apiBaseUrl") ?? (host ? `https://${host}/v1` : addressInVariables(service, environment));
  const api_key_env = setting("apiKeyEnvar");
  const isKeyless = base_url && service === "openai" && setting("apiKeyRequired") === false;
  return {
    ...base_url && { base_url },
    ...api_key_env && { api_key_env },
    ...isKeyless && { type: "openai-compatible" },
  };
}

function credentialsOf(
  service: string,
  key: ConfigNode,
  headers: ConfigNode,
  environment: ConfigEnvironment,
): Partial<Provider> {
  const named = headers.keys().map((name) => [name, environment.variableFor(headers.get(name))]);
  const variables = [...accountHeaders(service, environment), ...named];
  return {
    ...key.value !== undefined && { api_key_env: environment.variableFor(key) },
    ...variables.length > 0 && { header_env: Object.fromEntries(variables) },
  };
}

/** The declarations of OpenAI's or Anthropic's tools, and the list as written if they would not say all of it. */
function readTools(list: Json | undefined, node: ConfigNode): { tools?: ToolDeclaration[]; raw?: Json } {
  if (list === undefined) return {};
  const all = [list].flat(2);
  let complete = true;
  const tools = all.flatMap((tool): ToolDeclaration[] => {
    if (!isObject(tool)) node.fail('each of "tools" must be a mapping');
    const { type: _, name, description, parameters, input_schema, ...more } = (tool.function ?? tool) as JsonObject;
    complete &&= typeof name === "string" && Object.keys(more).length === 0 && (tool.type ?? "function") === "function";
    if (typeof name !== "string") return [];
    return [{ name, description: description as string, args_schema: (parameters ?? input_schema) as JsonObject }];
  });
  return { tools, raw: complete ? undefined : all };
}
