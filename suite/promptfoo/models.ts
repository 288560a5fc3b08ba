import { providerShape } from "../../base/lang/provider_shape.ts";
import { isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { formatSpokenBy, serviceOf } from "../../base/model/services.ts";
import type { ToolDeclaration } from "../../base/model/target_info.ts";
import { ConfigNode } from "./config_node.ts";
import { ModelConfig } from "./model_config.ts";
import { SERVICES } from "./model_services.ts";
import { declarationsOf, toolsIn } from "./model_tools.ts";
import { chatSettings, type Configured, responsesSettings, type Settings } from "./openai_settings.ts";
import { anthropicSettings, bedrockSettings, geminiSettings, ollamaSettings } from "./other_settings.ts";
import type { ConfigEnvironment } from "./secrets.ts";

const ID = /^(\w+):(?:(chat|messages|responses|converse|embeddings?|(?<=ollama:)completion)(?::|$))?(.*)$/;
const OTHER_ENDPOINT = new RegExp(
  "^(completion|assistant|image|video|audio|speech|tts|voice|moderation|realtime|transcription|live|interactions|" +
    "decisions|agent(?=:)|agents(-api)?|foundry-agent|kb|knowledge-base|runtime|chatkit|codex[\\w-]*|claude-(agent-sdk|code))(:|$)",
);

/** Without `chat:` in the id, promptfoo calls these through Responses. */
const RESPONDS = /-(pro|codex)\b|^gpt-(5\.([6-9]|\d\d)|[6-9])\b/;

export function isEmbedding(id: string): boolean {
  return /^\w+:(embeddings?(:|$)|text-embedding|mistral-embed)/.test(id);
}

/** The model that an id like `openai:chat:gpt-5.5` names. Later `layers` of its config win over earlier ones. */
export function readModel(
  id: string,
  entry: ConfigNode,
  layers: ConfigNode[],
  environment: ConfigEnvironment,
): { provider: Provider; tools?: ToolDeclaration[] } {
  if (id === "echo") return { provider: { type: "mock", model: "echo" } };
  const [, word, endpoint, named] = ID.exec(id) ?? [];
  const service = SERVICES.get(word);
  const isOtherApi = word === "vertex"
    ? !/^(gemini|gemma|claude)/.test(named)
    : !endpoint && OTHER_ENDPOINT.test(named);
  if (!service || isOtherApi) {
    const help = `use ${[...SERVICES.keys()].join(", ")}, a URL, a script or echo; openai: takes any "apiBaseUrl"`;
    return entry.unsupported(`the provider "${id}"`, help);
  }
  const config = new ModelConfig(layers, environment);
  const model = named || String(config.get("model") ?? entry.fail(`"${id}" names no model`, `write "${id}:MODEL"`));
  const configured = { service, model, config };
  const responds = endpoint === "responses" || (!endpoint && word === "openai" && RESPONDS.test(model));
  const access = { ...addressOf(configured), ...cloudOf(configured, responds), ...credentialsOf(configured) };
  const price = priceOf(config);
  const { extra_body, ...settings } = isEmbedding(id)
    ? { extra_body: config.pick("dimensions") }
    : settingsOf(configured, responds ? "responses" : endpoint);
  const tools = toolsIn(config);
  const passthrough = config.get("passthrough");
  const others = service.members === "all" && config.pick(...config.others());
  config.checkOthers(id);

  const body = withMembers({ ...extra_body, ...others }, passthrough);
  const spec = {
    ...service.provider,
    ...access,
    ...settings,
    model,
    api: responds ? "responses" : undefined,
    price,
    extra_body: JSON.stringify(body) === "{}" ? undefined : body,
  };
  const checked = new ConfigNode(entry.source, entry.dir, layers[0].path, JSON.parse(JSON.stringify(spec)));
  return { provider: checked.parse(providerShape), tools: tools && declarationsOf(tools) };
}

function settingsOf(configured: Configured, endpoint: string | undefined): Settings {
  const provider = { ...configured.service.provider, model: configured.model };
  if (provider.type === "ollama") return ollamaSettings(configured);
  switch (formatSpokenBy(provider)) {
    case "anthropic":
      return anthropicSettings(configured);
    case "gemini":
      return geminiSettings(configured);
    case "bedrock":
      return bedrockSettings(configured, endpoint);
    default:
      return endpoint === "responses" ? responsesSettings(configured) : chatSettings(configured);
  }
}

/** `passthrough` wins, but its `options` for Ollama join the others. */
function withMembers(body: JsonObject, passthrough: Json | undefined): object {
  if (!isObject(passthrough)) return body;
  const options = isObject(passthrough.options) && { ...body.options as object, ...passthrough.options };
  return { ...body, ...passthrough, ...options && { options } };
}

function priceOf(config: ModelConfig): Provider["price"] {
  const each = config.get("cost");
  const [input, output] = ["inputCost", "outputCost"].map((key) => Number(config.get(key) ?? each) * 1e6);
  return Number.isNaN(input + output) ? undefined : { input, output };
}

/** The config's own `env` names an address before the environment does. */
function addressOf({ service, config }: Configured): Partial<Provider> {
  const { provider, addresses = [], path = "" } = service;
  const { environment } = config;
  const atHost = (host: Json): string => /^https?:\/\//.test(`${host}`) ? `${host}` : `https://${host}${path}`;
  const inVariables = (names: string[], lookUp: (name: string) => string | undefined): string | undefined => {
    const name = names.find(lookUp);
    return name && (name.endsWith("_HOST") ? atHost(lookUp(name)!) : lookUp(name));
  };
  const host = config.get("apiHost");
  const written = host ? atHost(host) : config.get(provider.type === "bedrock" ? "endpoint" : "apiBaseUrl");
  // The runner itself reads the variables of the service's own SDK, which promptfoo puts last.
  const base_url = written as string | undefined ??
    inVariables([...addresses, ...serviceOf(provider).base_url_envs ?? []], (name) => environment.defined[name]) ??
    inVariables(addresses, (name) => environment.lookUp(name));
  const isKeyless = config.get("apiKeyRequired") === false && base_url && provider.type === "openai";
  return { ...base_url && { base_url }, ...isKeyless && { type: "openai-compatible" } };
}

/** Where in a cloud the model is. */
function cloudOf({ service, config }: Configured, responds: boolean): object {
  const setting = (key: string, ...variables: string[]): string | undefined =>
    config.get(key)?.toString() ?? variables.map((name) => config.environment.lookUp(name)).find(Boolean);
  switch (service.provider.type) {
    case "azure":
      return { api_version: setting("apiVersion") ?? (responds ? "preview" : "2024-12-01-preview") };
    case "gemini":
      return { api_version: setting("apiVersion") };
    case "vertex":
      return {
        api_version: setting("apiVersion", "VERTEX_API_VERSION"),
        project: setting("projectId", "VERTEX_PROJECT_ID", "GOOGLE_PROJECT_ID"),
        region: setting("region", "VERTEX_REGION", "GOOGLE_CLOUD_LOCATION", "GOOGLE_LOCATION"),
        api_key_env: config.environment.lookUp("VERTEX_API_KEY") && "VERTEX_API_KEY",
      };
    case "bedrock":
      return { region: setting("region", "AWS_BEDROCK_REGION", "AWS_REGION", "AWS_DEFAULT_REGION") ?? "us-east-1" };
    case "xai":
      return setting("region") ? { base_url: setting("apiBaseUrl") ?? `https://${setting("region")}.api.x.ai/v1` } : {};
    default:
      return {};
  }
}

function credentialsOf({ service: { provider }, config }: Configured): Partial<Provider> {
  const { environment } = config;
  const [key, headers, named] = [config.node("apiKey"), config.node("headers"), config.get("apiKeyEnvar")];
  const own = headers.keys().map((name) => [name, environment.variableFor(headers.get(name))]);
  const variables = [...provider.type === "openai" ? accountHeaders(config) : [], ...own];
  const api_key_env = key.value === undefined ? named : environment.variableFor(key);
  return {
    ...api_key_env && { api_key_env: api_key_env as string },
    ...variables.length > 0 && { header_env: Object.fromEntries(variables) },
  };
}

/** The headers that say who pays for a call to OpenAI, each with the variable that holds it. */
function accountHeaders(config: ModelConfig): string[][] {
  const { environment } = config;
  const written = config.node("organization");
  const organization = written.value === undefined ? "OPENAI_ORGANIZATION" : environment.variableFor(written);
  const headers = [["OpenAI-Organization", organization], ["OpenAI-Project", "OPENAI_PROJECT_ID"]];
  return headers.filter(([, variable]) => environment.lookUp(variable));
}
