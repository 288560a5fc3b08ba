import { canonicalJson, isObject } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { isSecretName } from "../../base/secrets/names.ts";
import type { Target } from "../types.ts";
import { type ConfigNode, isFileReference } from "./config_node.ts";
import { graderDigest } from "./grader_digest.ts";
import { readRequest } from "./http.ts";
import { isEmbedding, readModel } from "./models.ts";
import type { NamedPrompt } from "./prompts.ts";
import { readScriptProvider, scriptOfProvider } from "./script_providers.ts";
import { transformIn } from "./scripts.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { checkKeys, type KeyRules } from "./unread_keys.ts";

/** An entry of `providers`, in its long form. */
export interface NamedProvider {
  id: string;
  /** Its part of a target's label. */
  name: string;
  /** What a `providers` filter may call it. */
  aliases: string[];
  entry: ConfigNode;
}

/** A target, and the prompt and provider that it joins. */
export interface Column {
  target: Target;
  prompt: NamedPrompt;
  provider: NamedProvider;
}

const PROVIDER_RULES: KeyRules = {
  place: "a provider",
  read: ["id", "label", "config", "prompts", "transform", "delay"],
  pacing: ["delay"],
  refused: ["env", "inputs"],
  misplaced: { keys: /url|host|endpoint|^model$|^headers$|^body$/i, help: 'put it under "config"' },
};
const HTTP_KEYS = ["url", "method", "body", "request", "queryParams", "transformResponse"];
const DEFAULT_TIMEOUT_MS = 300_000;
const isUrl = (id: string): boolean => /^(https?($|:)|\{\{)/.test(id);

/** An entry is an id, `{id, config}`, `{ID: {config}}`, or a file of those. */
export function readProviders(node: ConfigNode, environment: ConfigEnvironment): NamedProvider[] {
  if (isFileReference(node.value) && /\.(ya?ml|json)$/i.test(node.value)) {
    return node.orFile().items().map((item) => readProvider(item, environment));
  }
  return [readProvider(node, environment)];
}

function readProvider(node: ConfigNode, environment: ConfigEnvironment): NamedProvider {
  const [key, ...others] = isObject(node.value) ? node.keys() : [];
  const isKeyed = key !== undefined && others.length === 0 && !PROVIDER_RULES.read.includes(key);
  const entry = isKeyed ? node.get(key) : node;
  if (isObject(entry.value)) checkKeys(entry, PROVIDER_RULES, environment.warnings);
  const given = (isKeyed ? key : isObject(entry.value) ? entry.get("id").text() : entry.text()) ??
    entry.fail('a provider needs an "id"');
  const id = isAddress(given, entry, environment) ? given : environment.filled(given, entry);
  const label = entry.get("label").text() ?? (isKeyed ? entry.get("id").text() : undefined);
  const short = isUrl(id)
    ? "http"
    : id.startsWith("exec:")
    ? "exec"
    : id.replace(/^\w+:((chat|messages|responses|converse):)?(.*\/)?/, "");
  return { id, name: label ?? short, aliases: label === undefined ? [id] : [label, id], entry };
}

/** An id that starts with a variable may be a model's. An address stays unfilled, since it may hold a secret. */
function isAddress(id: string, entry: ConfigNode, environment: ConfigEnvironment): boolean {
  const name = /^\{\{\s*env\W+(\w+)/.exec(id)?.[1];
  if (name === undefined) return isUrl(id);
  const value = environment.lookUp(name);
  return value ? isUrl(value) : HTTP_KEYS.some((key) => entry.get("config").get(key).value !== undefined);
}

/**
 * The provider that an assertion or `options.provider` names for grading. The options serve every kind of assertion,
 * so a model of the other role is passed over there, unless it was chosen `forThisRole`.
 */
export function readGrader(
  node: ConfigNode,
  role: "text" | "embedding",
  environment: ConfigEnvironment,
  forThisRole: boolean = false,
): Provider | undefined {
  const byRole = isObject(node.value) && ("text" in node.value || "embedding" in node.value);
  const chosen = byRole ? node.get(role) : node;
  if (chosen.value === undefined) return undefined;
  const listed = environment.providers.findLast(({ aliases }) => aliases.includes(chosen.value as string));
  const [provider] = listed ? [listed] : readProviders(chosen, environment);
  const { id, entry } = provider;
  if (isCustom(id)) {
    if (role === "text") return customGrader(provider, environment);
    return byRole || forThisRole ? chosen.unsupported("embedding with a script or a URL", "name a model") : undefined;
  }
  // Read first: a service that cannot be called is refused, so that no output goes to another in its place.
  const model = readModel(id, entry, [entry.get("config").orFile()], environment).provider;
  return byRole || forThisRole || isEmbedding(id) === (role === "embedding") ? model : undefined;
}

/** Whether a provider is a URL, a command or a script, and no model. */
export function isCustom(id: string): boolean {
  return isUrl(id) || id.startsWith("exec:") || scriptOfProvider(id) !== undefined;
}

/** Adds it to the suite's own graders, under a name that changes whenever it is edited. */
function customGrader(provider: Pick<NamedProvider, "id" | "entry">, environment: ConfigEnvironment): Provider {
  const { id, entry } = provider;
  const model = environment.customGraderNames.getOrInsertComputed(canonicalJson([id, entry.dir, entry.value]), () => {
    const prompt: NamedPrompt = { prompt: { text: "", syntax: "nunjucks" }, name: "grader", aliases: [] };
    const options = { dry: Boolean(environment.loading.dry), settings: [] };
    const target = targetOf("grader", prompt, provider, environment, options);
    const name = `${scriptOfProvider(id) ?? (isUrl(id) ? "http" : "exec")}@${graderDigest(target, entry.dir)}`;
    environment.customGraders.set(name, target);
    return name;
  });
  return { type: "custom", model };
}

/** Those of `candidates` that a filter allows: by name, by `start*`, or by what comes before a colon. */
export function allowed<T extends { aliases: string[] }>(filter: ConfigNode, candidates: T[]): T[] {
  if (filter.value === undefined) return candidates;
  const chosen = filter.items().flatMap((item) => {
    const name = item.text() ?? "";
    const start = name.endsWith("*") ? name.slice(0, -1) : `${name}:`;
    const found = candidates.filter(({ aliases }) =>
      aliases.some((alias) => alias === name || alias.startsWith(start))
    );
    return found.length > 0
      ? found
      : item.fail(`none of the ${filter.name} is called "${name}"`, 'use its "label" or "id"');
  });
  return candidates.filter((candidate) => chosen.includes(candidate));
}

/** Gives each a distinct name that needs no quotes in a shell. */
export function withTypeableNames<T extends { name: string }>(all: T[]): T[] {
  const taken = new Set<string>();
  return all.map((each) => {
    const base = each.name.replace(/[^\p{L}\p{N}_.]+/gu, "-").replace(/^-|-$/g, "") || "unnamed";
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base}-${copy}`;
    taken.add(name);
    return { ...each, name };
  });
}

export interface TargetOptions {
  timeout_ms?: number;
  /** No code of the config's may run. */
  dry: boolean;
  /** Model settings from tests' `options`. They win over the provider's and the prompt's. */
  settings: ConfigNode[];
}

export function targetOf(
  label: string,
  named: NamedPrompt,
  { id, entry }: Pick<NamedProvider, "id" | "entry">,
  environment: ConfigEnvironment,
  { timeout_ms, dry, settings }: TargetOptions,
): Target {
  const config = entry.get("config").orFile();
  const prompt = typeof named.prompt === "function"
    ? named.prompt({ id, label: entry.get("label").text() })
    : named.prompt;
  const common = { label, prompt, transform: transformIn(entry.get("transform")) };
  const waiting = { timeout_ms: timeout_ms ?? DEFAULT_TIMEOUT_MS };
  if (isUrl(id)) return { ...common, ...waiting, ...readRequest(id, config, environment, dry) };
  if (id.startsWith("exec:")) {
    const words = Array.from(id.slice(5).matchAll(/"([^"]*)"|'([^']*)'|\S+/g), ([word, a, b]) => a ?? b ?? word);
    return {
      ...common,
      ...waiting,
      kind: "agent",
      args: execArguments(config),
      command: words.length > 0 ? words : entry.fail('"exec:" names no command'),
    };
  }
  const layers = [...named.config ? [named.config] : [], ...settings];
  if (scriptOfProvider(id)) {
    const told = { raw: prompt.text, label: named.name, layers };
    return { ...common, ...waiting, ...readScriptProvider(id, entry, told, environment) };
  }
  if (isEmbedding(id)) entry.unsupported(`testing the embedding model "${id}"`);
  const { provider, tools } = readModel(id, entry, [config, ...layers], environment);
  return {
    ...common,
    kind: "prompt",
    provider: { ...provider, ...timeout_ms && { timeout_ms } },
    tools,
    calls_as_output: true,
  };
}

/** What promptfoo passes to an `exec:` command: the prompt, the provider's options and the test's context. */
function execArguments(config: ConfigNode): string[] {
  const options = JSON.stringify({ config: config.deep() ?? {} });
  const secret = config.keys().find(isSecretName);
  if (secret || /\{[{%#]|#\}/.test(options)) {
    const what = secret ? `the secret "${secret}"` : "a template";
    config.unsupported(`${what} in the config of an "exec:" provider`, "have the command read it from the environment");
  }
  return ["{{ prompt }}", options, '{"vars":{{ variables }}}'];
}
