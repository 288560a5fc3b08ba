import { type Json, type JsonObject, tryJson } from "../../base/model/json.ts";
import { mapJson } from "../../base/model/map_json.ts";
import { type ConfigNode, lastGiven } from "./config_node.ts";
import { withFiles } from "./files.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { checkKeys, type KeyRules } from "./unread_keys.ts";

const RULES = {
  idle: ["showThinking", "maxRetries", "stream", "streaming", "timeoutMs", "anthropic_version", "anthropicVersion"],
  refused: [
    ...["functionToolCallbacks", "mcp", "tool_resources", "modalities", "audio", "background", "n", "guardrails"],
    ...["systemPrompt", "dataSources", "deployment_id", "beta", "useAssistantRole", "modelArmor", "publisher"],
    ...["guardrailIdentifier", "reasoningConfig", "inferenceModelType", "toolChoice", "useDefaultApiKey"],
    // Each cloud's own library signs in, from the environment.
    ...["azureClientId", "azureClientSecret", "azureTenantId", "azureAuthorityHost", "azureTokenScope"],
    ...["credentials", "keyFilename", "googleAuthOptions", "accessKeyId", "secretAccessKey", "sessionToken", "profile"],
  ],
  // People give one service, or one kind of model, what belongs to another.
  ignored: [
    ...["temperature", "max_tokens", "maxTokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"],
    ...["top_p", "topP", "top_k", "topK", "stop", "stop_sequences", "seed", "model", "timeout", "response_format"],
    ...["reasoning", "reasoning_effort", "thinking", "responseMimeType", "system", "options", "deployment"],
  ],
  misplaced: { keys: /url|host|endpoint|base$/i, help: 'give the address as "apiBaseUrl"' },
} satisfies Partial<KeyRules>;

/** The `config` of a model. It knows which keys were asked for, and so which of those that are written have no effect. */
export class ModelConfig {
  readonly #asked = new Set<string>();

  /** Later `layers` win over earlier ones. */
  constructor(readonly layers: ConfigNode[], readonly environment: ConfigEnvironment) {}

  node(key: string): ConfigNode {
    this.#asked.add(key);
    return lastGiven(this.layers, key);
  }

  /** The value, with its files read and its environment variables filled in. Without one, that of the `variable`. */
  get(key: string, variable?: string): Json | undefined {
    const node = this.node(key);
    if (node.value === undefined) return variable === undefined ? undefined : this.variable(variable);
    const value = withFiles(node.deep()!, node);
    return mapJson(value, (leaf) => typeof leaf === "string" ? this.environment.filled(leaf, node) : leaf);
  }

  /** A setting that the environment gives, like `OPENAI_TEMPERATURE`. */
  variable(name: string): Json | undefined {
    const text = this.environment.lookUp(name);
    return text ? tryJson(text) ?? text : undefined;
  }

  /** Those of these keys that are given. */
  pick(...keys: string[]): JsonObject {
    return Object.fromEntries(keys.map((key) => [key, this.get(key)]).filter(([, value]) => value !== undefined));
  }

  /** The keys that nothing has asked for so far, and that are not promptfoo's own. */
  others(): string[] {
    const isOwn = (key: string): boolean => RULES.idle.includes(key) || RULES.refused.includes(key);
    return this.layers.flatMap((layer) => layer.keys()).filter((key) => !this.#asked.has(key) && !isOwn(key));
  }

  /** Refuses, or warns about, each key that nothing asked for. */
  checkOthers(id: string): void {
    const rules = { ...RULES, place: `the config of "${id}"`, read: [...this.#asked] };
    for (const layer of this.layers) checkKeys(layer, rules, this.environment.warnings);
  }
}
