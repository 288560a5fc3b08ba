import { isObject, type Json, type JsonObject } from "../../base/json.ts";
import type { Provider } from "../../base/provider.ts";
import { providerShape } from "../../base/provider_shape.ts";
import type { ToolDeclaration } from "../../base/run.ts";
import { withFiles } from "./files.ts";
import type { Environment } from "./secrets.ts";
import { lastGiven, Written } from "./written.ts";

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
  ...["top_p", "top_k", "stop", "stop_sequences", "presence_penalty", "frequency_penalty", "logit_bias", "user"],
  ...["tool_choice", "parallel_tool_calls", "reasoning_effort", "reasoning", "verbosity", "thinking", "instructions"],
  ...["service_tier", "store", "metadata", "provider", "transforms", "models", "route"],
];
const TOKEN_LIMITS = ["max_completion_tokens", "max_output_tokens", "max_tokens", "num_predict"];
const SETTINGS = [
  ...["temperature", "seed", "response_format", "tools", "passthrough", "omitDefaults", "showThinking", "maxRetries"],
  ...["apiKey", "apiKeyEnvar", "apiKeyRequired", "apiBaseUrl", "apiHost", "headers", "cost", "inputCost", "outputCost"],
  ...TOKEN_LIMITS,
  ...SENT,
];

export function isEmbedding(id: string): boolean {
  return /^\w+:(embeddings?:|text-embedding)/.test(id);
}

/** The model that an id like `openai:chat:gpt-5` names. Later `configs` win over earlier ones. */
export function readModel(
  id: string,
  entry: Written,
  configs: Written[],
  environment: Environment,
): { provider: Provider; tools?: ToolDeclaration[] } {
  if (id === "echo") return { provider: { type: "mock", model: "echo" } };
  const [, service, endpoint, model] = ID.exec(id) ?? [];
  if (!SERVICES.has(service) || OTHER_ENDPOINT.test(model)) {
    const help = `use ${
      [...SERVICES.keys()].join(", ")
    }, a URL, exec: or echo; "openai:chat:MODEL" takes any "apiBaseUrl"`;
    entry.unsupported(`the provider "${id}"`, help);
  }
  for (const config of configs) config.only(SETTINGS, `the config of "${id}"`);
  const written = (key: string): Written => lastGiven(configs, key);
  const setting = (key: string): Json | undefined => {
    const { value } = written(key);
    if (value === undefined) return undefined;
    return JSON.parse(
      JSON.stringify(withFiles(value, written(key))),
      (_, part) => typeof part === "string" ? environment.filled(part, written(key)) : part,
    );
  };

  const { tools, raw } = readTools(setting("tools"), written("tools"));
  const body = Object.entries({
    ...Object.fromEntries(SENT.map((key) => [key, setting(key)])),
    tools: raw,
    ...setting("passthrough") as object,
  })
    .filter(([, value]) => value !== undefined);
  const isAnthropic = service === "anthropic";
  // promptfoo's defaults. OpenAI's reasoning models refuse a temperature.
  const reasons = /(^|\/)(o\d|gpt-[5-9])/.test(model);
  const plain = !reasons && service !== "ollama" && !isEmbedding(id) &&
    !setting("omitDefaults");
  const [input = setting("cost"), output = setting("cost")] = [setting("inputCost"), setting("outputCost")];
  const headers = written("headers");
  const spec = {
    ...SERVICES.get(service),
    model,
    api: endpoint === "responses" || (!endpoint && service === "openai" && /-(pro|codex)\b/.test(model))
      ? "responses"
      : undefined,
    temperature: reasons ? undefined : setting("temperature") ?? (plain && !isAnthropic ? 0 : undefined),
    max_tokens: TOKEN_LIMITS.filter((key) => !reasons || key !== "max_tokens").map(setting).find(Boolean) ??
      (plain ? 1024 : undefined),
    seed: setting("seed"),
    response_format: setting("response_format"),
    ...(service === "ollama" && environment.lookUp("OLLAMA_BASE_URL") &&
      { base_url: `${environment.lookUp("OLLAMA_BASE_URL")}/v1` }),
    ...(setting("apiHost") && { base_url: `https://${setting("apiHost")}/v1` }),
    ...(setting("apiBaseUrl") && { base_url: setting("apiBaseUrl") }),
    ...(setting("apiKeyRequired") === false && service === "openai" && { type: "openai-compatible" }),
    ...(setting("apiKeyEnvar") && { api_key_env: setting("apiKeyEnvar") }),
    ...(written("apiKey").value && { api_key_env: environment.variableFor(written("apiKey")) }),
    ...(headers.value &&
      {
        header_env: Object.fromEntries(
          headers.keys().map((name) => [name, environment.variableFor(headers.get(name))]),
        ),
      }),
    ...(input !== undefined && output !== undefined &&
      { price: { input: Number(input) * 1e6, output: Number(output) * 1e6 } }),
    ...(body.length > 0 && { extra_body: Object.fromEntries(body) }),
  };
  const checked = new Written(entry.source, entry.dir, configs[0].path, JSON.parse(JSON.stringify(spec)));
  return { provider: checked.as(providerShape)!, tools };
}

/** The declarations of OpenAI's or Anthropic's tools, and the list as written if they would not say all of it. */
function readTools(list: Json | undefined, written: Written): { tools?: ToolDeclaration[]; raw?: Json } {
  if (list === undefined) return {};
  const all = [list].flat(2);
  let complete = true;
  const tools = all.flatMap((tool): ToolDeclaration[] => {
    if (!isObject(tool)) written.fail('each of "tools" must be a mapping');
    const { type: _, name, description, parameters, input_schema, ...more } = (tool.function ?? tool) as JsonObject;
    complete &&= typeof name === "string" && Object.keys(more).length === 0 && (tool.type ?? "function") === "function";
    if (typeof name !== "string") return [];
    return [{ name, description: description as string, args_schema: (parameters ?? input_schema) as JsonObject }];
  });
  return { tools, raw: complete ? undefined : all };
}
