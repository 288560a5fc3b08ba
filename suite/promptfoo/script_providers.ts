import { milliseconds, wholeNumber } from "../../base/lang/value_shapes.ts";
import { fingerprint } from "../../base/model/digest.ts";
import { asText, isObject, type Json, type JsonObject, mapTexts } from "../../base/model/json.ts";
import { clip } from "../../base/model/text.ts";
import { isSecretName } from "../../base/secrets/names.ts";
import { functionReference, readFunction } from "../function_file.ts";
import { MAX_CONCURRENCY } from "../shape.ts";
import type { FileFunctionTarget } from "../types.ts";
import type { ConfigNode } from "./config_node.ts";
import { withFiles } from "./files.ts";
import type { ConfigEnvironment } from "./secrets.ts";

/** The file, and perhaps the name in it, of a provider like `file://agent.py:answer` or `python:agent.py`. */
export function scriptOfProvider(id: string): string | undefined {
  const text = id.replace(/^(python:)?(file:\/\/)?/, "");
  // Any other prefix names a service, whose model may be called anything.
  return /^\w\w+:/.test(text) ? undefined : functionReference(text) && text;
}

type Fields =
  & Pick<FileFunctionTarget, "kind" | "code" | "interpreter" | "workers" | "adapter">
  & { timeout_ms?: number };

/** What a provider is told of the prompt that it is given. `layers` are the settings of the prompt and the tests. */
interface PromptFacts {
  raw: string;
  label: string;
  layers: ConfigNode[];
}

/**
 * promptfoo calls a Python provider as `call_api(prompt, options, context)`. A JavaScript provider is a class, made with
 * the options, whose `callApi` takes the prompt and the context.
 */
export function readScriptProvider(
  id: string,
  entry: ConfigNode,
  { raw, label, layers }: PromptFacts,
  environment: ConfigEnvironment,
): Fields {
  const named = entry.get("id").value === id ? entry.get("id") : entry;
  const code = readFunction(named, scriptOfProvider(id)!, entry.dir, "call_api");
  const config = entry.get("config").orFile();
  const written = scriptConfig(config, environment);
  const options = { id, label: entry.get("label").text(), config: { ...written.filled, basePath: entry.dir } };
  const settings = layers.map((layer) => scriptConfig(layer.orFile(), environment));
  const facts = { raw, label, config: Object.assign({}, ...settings.map(({ filled }) => filled)) };
  const isPython = code.path.endsWith(".py");
  const python = isPython ? config.get("pythonExecutable").text() : undefined;
  const timeout_ms = isPython ? config.get("timeout").as(milliseconds) : undefined;
  return {
    kind: "function",
    code: isPython ? code : { ...code, construct: { args: [options], method: "callApi" } },
    interpreter: python === undefined ? undefined : [environment.filled(python, config)],
    workers: isPython ? config.get("workers").as(wholeNumber(1, MAX_CONCURRENCY)) : undefined,
    ...timeout_ms && { timeout_ms },
    adapter: {
      digest: fingerprint([written, ...settings].map(({ digest }) => digest)),
      args({ variables: vars, metadata }, prompt) {
        const context = { vars, prompt: facts, test: { vars, metadata } };
        return isPython ? [prompt, options, context] : [prompt, context];
      },
      reply: replyOf,
    },
  };
}

/** The `config` of a script, with files and variables filled in. Its digest holds no secret. */
export function scriptConfig(
  config: ConfigNode,
  environment: ConfigEnvironment,
): { filled: JsonObject; digest: string } {
  config.keys();
  const written = withFiles(config.deep() ?? {}, config);
  const filled = mapTexts(written, (text, key) => {
    // This also has a key that is written out scrubbed from what the script says.
    if (isSecretName(key)) return environment.lookUp(environment.variableFor(config.get(key), text)) ?? "";
    return text.replace(ENV, (reference, name) => environment.lookUp(name) ?? reference);
  });
  return {
    filled: filled as JsonObject,
    digest: fingerprint(mapTexts(written, (text, key) => isSecretName(key) ? "" : text)),
  };
}

const ENV = /\{\{\s*env\.(\w+)\s*\}\}/g;

function replyOf(returned: Json): Json {
  if (!isObject(returned)) throw new Error(`it returned ${clip(JSON.stringify(returned), 80)}, not {output}`);
  const { output = null, error, tokenUsage, cost = null, metadata } = returned;
  if (error) throw new Error(`it reported an error: ${clip(asText(error), 2000)}`);
  const { prompt = null, completion = null } = isObject(tokenUsage) ? tokenUsage : {};
  const usage = { input_tokens: prompt, output_tokens: completion, cost_usd: cost };
  return { output, usage, ...metadata !== undefined && { state: metadata } };
}
